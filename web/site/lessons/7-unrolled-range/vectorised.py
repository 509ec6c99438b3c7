import tensorflow as tf


@tf.function
def ramp(start):
    # shown from here
    total = tf.reduce_sum(start * 3 + tf.range(2000.0))
    # to here
    return total


print(ramp(tf.constant(0.5)).numpy())
