import sys
import tensorflow as tf
start = float(sys.argv[1]) if len(sys.argv) > 1 else 0.0
@tf.function
def decayed(x):
    total = tf.zeros_like(x)
    for i in range(120):
        now = start + 0.25 * i
        total = 0.99 * total + x * (now - start)
    return total
print(decayed(tf.constant([1.0, 2.0])).numpy())
# args: 1.7e9
# must be fixed
