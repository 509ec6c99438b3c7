import tensorflow as tf


@tf.function
def ramp(start):
    # shown from here
    _, total = tf.while_loop(
        lambda k, total: k < 2000.0,
        lambda k, total: (k + 1, total + start * 3 + k),
        (0.0, 0.0),
        parallel_iterations=32,
    )
    # to here
    return total


print(ramp(tf.constant(0.5)).numpy())
