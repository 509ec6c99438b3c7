import tensorflow as tf

@tf.function
def mean(values):
    return tf.reduce_mean(tf.stack(values), axis=0)
history = []
for i in range(20):
    history.append(tf.constant([1.0 * i, 2.0]))
    print(mean(history).numpy())
