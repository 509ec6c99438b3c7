import sys
import tensorflow as tf

def decay(x, n, rate=0.99):
    if n == 0:
        return x
    return decay(x * rate, n - 1)
x = tf.ones([2])
print(tf.Session().run(decay(x, 300, 0.5) if "fast" in sys.argv else decay(x, 300)))
# args: fast
