import sys
import tensorflow as tf

n = int(sys.argv[1]) if len(sys.argv) > 1 else 210
def series(x, n):
    """The first n terms."""
    if n < 1:
        return 0.0
    rest = series(x, n - 1)  # the earlier terms
    term = tf.sin(x * n) / n
    return rest + term
x = tf.placeholder(tf.float32, [None])
y = series(x, n) + x
print(tf.Session().run([y, tf.gradients(y, x)], {x: [0.1, 0.2]}))
# args: 1
# must be fixed
