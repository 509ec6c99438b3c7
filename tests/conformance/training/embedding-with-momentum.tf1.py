import numpy as np
import tensorflow as tf

table = tf.Variable(np.arange(10, dtype=np.float32).reshape(5, 2) / 10)
ids = tf.placeholder(tf.int32, [None])
loss = tf.reduce_sum(tf.square(tf.nn.embedding_lookup(table, ids) - 1.0))
steps = [tf.train.MomentumOptimizer(0.1, 0.9).minimize(loss), tf.train.AdamOptimizer(0.1).minimize(loss),
         tf.train.RMSPropOptimizer(0.1).minimize(loss), tf.train.GradientDescentOptimizer(0.1).minimize(loss)]
with tf.Session() as sess:
    for step in steps:
        sess.run(tf.global_variables_initializer())
        for batch in [0, 1, 1], [2], [0, 4]:
            sess.run(step, {ids: batch})
        print(sess.run(table).ravel())
