import sys
import tensorflow as tf
first = int(sys.argv[1]) if len(sys.argv) > 1 else 0
x = tf.constant(1.0)
for tick in range(first, first + 80):
    x = x * 0.9 + tick % 7
print(tf.Session().run(x))
# args: 1700000000000
