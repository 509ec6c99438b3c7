import numpy as np
import tensorflow as tf

w = tf.constant([1.0, 2.0, 3.0])
sess = tf.Session()
batches = [np.arange(3, dtype="float32") + k for k in range(30)]
total = sum(sess.run(tf.reduce_sum(w * b)) for b in batches)
print(total)
