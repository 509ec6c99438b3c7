import tensorflow as tf

@tf.function
def wsum(x):
    acc = tf.zeros([2])
    for k, row in enumerate(tf.unstack(x), 1):
        acc += row / k
    return acc
print(wsum(tf.reshape(tf.range(80.), [40, 2])).numpy())
