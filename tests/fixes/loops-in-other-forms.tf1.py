import functools
import itertools

import tensorflow as tf


def power(x, n):
    return x if n == 0 else power(x * 0.99, n - 1)


def fibonacci(x, n):
    if n < 2:
        return x
    left = fibonacci(x, n - 1)
    return left + fibonacci(x, n - 2)


x = tf.ones([10])
decayed = power(x, 300)
count = fibonacci(x, 13)
folded = functools.reduce(lambda a, k: a * 0.99 + k, range(300), x)
product = functools.reduce(tf.multiply, [x] * 300)
scaled = list(map(lambda k: x * k, range(300)))
states = list(itertools.accumulate(range(300), lambda a, k: a + k, initial=x))
print(tf.Session().run([decayed, count, folded, product, scaled[-1], states[-1]]))
