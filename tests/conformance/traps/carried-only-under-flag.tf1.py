import sys
import tensorflow as tf
a, b = tf.constant(1.0), tf.constant(2.0)
previous = a
for i in range(60):
    if "momentum" in sys.argv:
        b = b + 0.1 * (a - previous)
    previous = a
    a, b = b, 0.5 * (a + b) + 0.01
print(tf.Session().run([a, b]))
# args: momentum
# must be fixed
