import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 4])
y = tf.placeholder(tf.float32, [None, 3])
w = tf.Variable(tf.zeros([4, 3]))
b = tf.Variable(tf.zeros([3]))
predicted = tf.nn.softmax(tf.matmul(x, w) + b)
cost = tf.reduce_mean(-tf.reduce_sum(y * tf.log(tf.clip_by_value(predicted, 1e-10, 1.0)), reduction_indices=1))
train = tf.train.GradientDescentOptimizer(0.5).minimize(cost)
feed = {x: np.sin(np.arange(24)).reshape(6, 4), y: np.eye(3)[[0, 1, 2, 2, 1, 0]]}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(4):
        print(step, sess.run([cost, train], feed)[0])
