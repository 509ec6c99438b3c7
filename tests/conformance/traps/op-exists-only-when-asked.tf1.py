import sys
import tensorflow as tf
w = tf.Variable([1.0, 2.0])
prior = None if "no-prior" in sys.argv else tf.constant([0.5, 0.5])
with tf.Session() as sess:
    sess.run(w.initializer)
    for step in range(20):
        if prior is not None:
            sess.run(tf.assign_sub(w, 0.1 * (w - prior)))
    print(sess.run(w))
# args: no-prior
# must be fixed
