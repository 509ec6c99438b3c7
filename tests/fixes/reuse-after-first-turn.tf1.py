import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [2, 40, 3])
h = tf.zeros([2, 3])
for t in range(38, -1, -2):
    with tf.variable_scope("cell", reuse=t < 38):
        w = tf.get_variable("w", [3, 3], initializer=tf.constant_initializer(0.1))
        h = tf.tanh(tf.matmul(h, w) + x[:, t, :])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(h, {x: np.ones((2, 40, 3))}).sum())
