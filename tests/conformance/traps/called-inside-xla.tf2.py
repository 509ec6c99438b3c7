import sys
import tensorflow as tf
@tf.function
def trajectory(x):
    path = []
    t = 0.0
    while t < 8.0:
        x = x - 0.125 * tf.sin(x)
        path.append(x)
        t += 0.125
    return tf.reduce_sum(tf.stack(path))
@tf.function(jit_compile="xla" in sys.argv)
def cost(x):
    return 2.0 * trajectory(x)
print(cost(tf.ones([3])).numpy())
# args: xla
