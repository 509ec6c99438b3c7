import tensorflow as tf


@tf.function
def ramp(start):
    total = 0.0
    for k in range(2000):
        total += start * 3 + k
    return total


print(ramp(tf.constant(0.5)).numpy())
