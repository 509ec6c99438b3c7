import sys
import tensorflow as tf
def relax(x):
    for i in range(100):
        x = x - 0.01 * tf.sin(x)
    return x
compiled = tf.function(relax, autograph="plain" not in sys.argv)
print(compiled(tf.constant(1.0)).numpy())
# args: plain
