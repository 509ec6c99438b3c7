import tensorflow as tf

# Inputs: the check varies these.
turns = 2000
first = 0.5


@tf.function
def ramp(start):
    ks = tf.range(turns, dtype=tf.float32)
    return tf.reduce_sum(start * 3 + ks)


print(ramp(tf.constant(first)).numpy())
