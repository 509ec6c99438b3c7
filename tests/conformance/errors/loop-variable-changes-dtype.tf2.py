import tensorflow as tf

@tf.function
def total(values):
    acc = 0
    for v in values:
        acc = tf.cast(acc, tf.float32) + v
    return acc

print(total(tf.constant([1.0, 2.0])))
