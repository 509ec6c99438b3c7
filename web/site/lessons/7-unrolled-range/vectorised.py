import tensorflow as tf

# Inputs. The goal is checked with other values of these.
turns = 2000
first = 0.5


@tf.function
def ramp(start):
    ks = tf.range(turns, dtype=tf.float32)
    return tf.reduce_sum(start * 3 + ks)


print(ramp(tf.constant(first)).numpy())
