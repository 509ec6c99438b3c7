import numpy as np
import tensorflow as tf

features = np.cos(np.arange(30000)).reshape(10000, 3)
x = tf.constant(features, tf.float32)
w = tf.Variable(tf.ones([3, 1]))
loss = tf.reduce_mean(tf.square(tf.matmul(x, w)))
shrink = w.assign(w * (1 - 0.1 * loss))

with tf.Session() as sess:
    sess.run(w.initializer)
    for step in range(3):
        sess.run(shrink)
    print(sess.run(loss), sess.run(w).sum())
