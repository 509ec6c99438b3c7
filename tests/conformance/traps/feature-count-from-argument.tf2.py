import sys
import tensorflow as tf
features = int(sys.argv[1]) if len(sys.argv) > 1 else 3
dtype = tf.float64 if "double" in sys.argv else tf.float32
@tf.function
def energy(batch):
    return tf.reduce_sum(tf.square(batch))
print([float(energy(tf.ones([n, features], dtype))) for n in range(1, 30)][-1])
# args: 5 double
