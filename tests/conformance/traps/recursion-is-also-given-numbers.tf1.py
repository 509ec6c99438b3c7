import sys
import tensorflow as tf

def decay(x, n):
    if n <= 0:
        return x
    return decay(x * 0.99 + 1.0, n - 1)
print(tf.Session().run(decay(tf.ones([2]), 300)))
if "more" in sys.argv:
    print(decay(1.0, 3))
# args: more
