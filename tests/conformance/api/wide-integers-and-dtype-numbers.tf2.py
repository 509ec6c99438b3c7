import numpy as np
import tensorflow.compat.v2 as tf

tf.enable_v2_behavior()
tf.config.set_visible_devices([], "GPU")

most = 2**64 - 1
print(tf.constant(most, tf.uint64))
print(tf.constant([1, most, 2**63, 2], tf.uint64))
print(tf.constant([np.uint64(most)], tf.float64))
print(tf.constant([np.uint64(1), np.uint64(most)], tf.uint64))
print(tf.constant([-1, most, 0.5], tf.float64))
print(tf.constant([1, 2], dtype=1), tf.as_dtype(9), tf.float64 == 2, tf.float64 == 8)
print(tf.constant(most))
