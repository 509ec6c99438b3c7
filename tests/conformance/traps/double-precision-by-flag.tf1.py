import sys
import tensorflow as tf
dtype = tf.float64 if "double" in sys.argv else tf.float32
x = tf.constant([1.0, 2.0], dtype)
for n in range(1, 100):
    x = x + tf.sin(x) / (n + 0.5)
value = tf.Session().run(x)
print(value, value.dtype)
# args: double
# must be fixed
