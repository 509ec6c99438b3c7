import functools

import tensorflow as tf


def compiled(function):
    @functools.wraps(function)
    def wrapper(*args):
        return tf.function(function)(*args)
    return wrapper


@compiled
def energy(x):
    return tf.reduce_sum(x * x) * 0.5


@compiled
def force(x):
    return x * -0.3


x = tf.constant([1.0, 2.0])
for step in range(12):
    x += force(x)
print(float(energy(x)))
