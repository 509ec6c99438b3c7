import numpy as np
import tensorflow as tf

U = tf.Variable(np.sin(np.arange(20)).reshape(10, 2), dtype=tf.float32)
V = tf.Variable(np.cos(np.arange(16)).reshape(8, 2), dtype=tf.float32)
ratings = [(i % 10, (i * 3) % 8, 1 + i % 5 / 2.) for i in range(40)]
cost = 0
for u, m, r in ratings:
    cost += tf.square(tf.reduce_sum(U[u] * V[m]) - r)
train = tf.train.GradientDescentOptimizer(0.01).minimize(cost)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(train)
    print(sess.run(cost))
