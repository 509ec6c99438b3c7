import sys
import tensorflow as tf

@tf.function
def total(values):
    all = tf.stack(values)
    if "split" in sys.argv:
        return tf.unstack(all)[-1]
    return tf.reduce_sum(all)
for n in range(1, 20):
    print(total([tf.ones([]) * k for k in range(n)]))
# args: split
