import numpy as np
import tensorflow as tf

# Inputs: the check varies these.
steps = 600
every = 200

table = tf.Variable(tf.zeros([2000, 1000]))
total = tf.reduce_sum(table)
saver = tf.train.Saver()
rows = np.arange(1000)
values = np.linspace(2, 1, 10**6, dtype=np.float32).reshape(1000, 1000)

with tf.Session() as sess:
    sess.run(table.initializer)
    for step in range(steps):
        sess.run(tf.scatter_update(table, rows + step, values).op)
        if step % every == every - 1:
            print(saver.save(sess, "./model", global_step=step))
    print(sess.run(total))
