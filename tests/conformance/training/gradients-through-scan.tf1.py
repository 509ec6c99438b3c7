import numpy as np
import tensorflow as tf

inputs = tf.placeholder(tf.float32, [None, 2, 3])
w = tf.Variable(np.linspace(-0.5, 0.5, 12).reshape(3, 4).astype(np.float32))
u = tf.Variable(np.eye(4, dtype=np.float32) * 0.5)
states = tf.scan(lambda h, x: tf.tanh(tf.matmul(x, w) + tf.matmul(h, u)), inputs, tf.zeros([2, 4]))
loss = tf.reduce_mean(tf.square(states - 0.25))
train = tf.train.GradientDescentOptimizer(0.5).minimize(loss)
data = np.cos(np.arange(30)).reshape(5, 2, 3)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(4):
        print(step, sess.run([loss, train], {inputs: data})[0])
