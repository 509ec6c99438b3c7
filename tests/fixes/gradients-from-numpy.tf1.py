import numpy as np
import tensorflow as tf

w = tf.Variable([2.0, -1.0]); b = tf.Variable(1.0)
loss = tf.reduce_sum(tf.square(w * b - 0.5))
opt = tf.train.GradientDescentOptimizer(0.05)
gv = opt.compute_gradients(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for i in range(25):
        vals = sess.run([g for g, v in gv])
        clipped = [np.clip(g, -1, 1) for g in vals]
        sess.run(opt.apply_gradients(zip(clipped, [w, b])))
    print(sess.run([w, b]))
