import numpy as np
import tensorflow as tf

users = tf.placeholder(tf.int32, [None])
items = tf.placeholder(tf.int32, [None])
ratings = tf.placeholder(tf.float32, [None])
table = tf.Variable(np.sin(np.arange(18)).reshape(6, 3).astype(np.float32))
scores = tf.reduce_sum(tf.nn.embedding_lookup(table, users) * tf.gather(table, items), 1)
loss = tf.reduce_sum(tf.pow(scores - ratings, 2)) / 8
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
feed = {users: [0, 1, 1, 2], items: [3, 3, 4, 5], ratings: [1, 0, 1, 0.5]}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(3):
        print(step, sess.run([loss, train], feed)[0])
    print(sess.run(table))
