import tensorflow as tf

# Inputs: the check varies these.
turns = 2000
first = 0.5


@tf.function
def ramp(start):
    total = 0.0
    for k in tf.range(turns):
        total += start * 3 + k
    return total


print(ramp(tf.constant(first)).numpy())
