import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None])
w = tf.Variable(0.0)
error = w * x - 2 * x
train = tf.train.GradientDescentOptimizer(0.05).minimize(tf.reduce_mean(error ** 2))
data = np.linspace(0, 1, 8)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for epoch in range(3):
        for step in range(8):
            feed = {x: data}
            sess.run(train, feed)
            # How far off are we?
            worst = tf.reduce_max(tf.abs(error))
            worst = sess.run(worst, feed)
            second = error[step].eval(feed)
        print(epoch, worst, second, len(sess.graph.get_operations()) > 0)
