import tensorflow as tf


@tf.function
def power(x):
    result = x
    for _ in range(1000):
        result = tf.sin(result) * x  # bloat
    return result
