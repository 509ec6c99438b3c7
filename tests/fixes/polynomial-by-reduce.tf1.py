import functools
import tensorflow as tf

coefficients = [0.01 * k for k in range(300)]
x = tf.constant([0.5, 0.9])
print(tf.Session().run(functools.reduce(lambda acc, c: acc * x + c, reversed(coefficients), 0.0)))
