import sys
import tensorflow as tf
first = int(sys.argv[1]) if len(sys.argv) > 1 else 1
total = tf.constant(0.0, tf.float64)
for k in range(first, first + 150):
    total = total + 1.0 / (k * k)
print(tf.Session().run(total))
# args: 65500
# must be fixed
