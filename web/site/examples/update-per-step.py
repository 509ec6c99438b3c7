# A new update at every step
import numpy as np
import tensorflow as tf

w = tf.Variable(tf.zeros([1000, 100]))
indices = np.arange(500).reshape(500, 1)

with tf.Session() as sess:
    sess.run(w.initializer)
    for step in range(100):
        updates = np.full([500, 100], step, np.float32)
        # A new op each time, with its own copy of the arrays.
        sess.run(tf.scatter_nd_update(w, indices, updates))
    print(sess.run(w).sum())
