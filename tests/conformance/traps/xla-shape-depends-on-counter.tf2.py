import sys
import tensorflow as tf
@tf.function(jit_compile="xla" in sys.argv)
def prefix_peaks(x):
    total = tf.constant(0.0)
    for t in range(1, 41):
        total += tf.reduce_sum(tf.ones([t]) * x[0]) / tf.reduce_max(x[:t])
    return total
print(prefix_peaks(tf.range(1.0, 41.0)).numpy())
# args: xla
