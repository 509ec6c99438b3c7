import functools

import tensorflow as tf


def layers(x, depth):
    return x if depth == 0 else layers(x * tf.Variable(1.0), depth - 1)


def power(x, n):
    return x if n == 0 else power(x * 0.99, n - 1)


x = tf.ones([10])
deep = layers(x, 220)
short = power(x, 20)
few = functools.reduce(tf.add, [x] * 12)
data = tf.constant(list(map(float, range(500))))
slopes = tf.gradients(deep * sum(map(float, range(500))), x)
print(len(slopes))
