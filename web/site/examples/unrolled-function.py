# tf.function unrolls range
import tensorflow as tf


@tf.function
def swing(x, v):
    # range runs while tracing: each turn is recorded.
    for step in range(5000):
        v = v - 0.001 * tf.sin(x)
        x = x + 0.001 * v
    return x


print(swing(tf.linspace(0.1, 1.0, 4), tf.zeros([4])).numpy())
