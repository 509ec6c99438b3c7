import tensorflow as tf

# Inputs: the check varies these.
turns = 2000
first = 0.5


@tf.function
def ramp(start):
    _, total = tf.while_loop(
        lambda k, total: k < turns,
        lambda k, total: (k + 1, total + start * 3 + k),
        (0.0, 0.0),
    )
    return total


print(ramp(tf.constant(first)).numpy())
