import tensorflow as tf


def series(x, n):
    """The sum of the first n terms."""
    if n < 1:
        return 0.0
    rest = series(x, n - 1)  # the earlier terms
    return rest + tf.sin(x * n) / n


x = tf.placeholder(tf.float32, [None])
print(tf.Session().run(series(x, 210), {x: [0.1, 0.2]}))
