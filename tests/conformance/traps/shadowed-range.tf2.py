import sys
import tensorflow as tf
if "every-other" in sys.argv:
    full = range
    def range(n):
        return full(0, n, 2)
@tf.function
def cool(x):
    for step in range(100):
        x = x * 0.99 + 0.001
    return x
print(cool(tf.constant(1.0)).numpy())
# args: every-other
