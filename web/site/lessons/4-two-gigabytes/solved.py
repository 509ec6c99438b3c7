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

rows_in = tf.placeholder(tf.int64, [1000])
values_in = tf.placeholder(tf.float32, [1000, 1000])
update = tf.scatter_update(table, rows_in, values_in).op

with tf.Session() as sess:
    sess.run(table.initializer)
    for step in range(steps):
        sess.run(update, {rows_in: rows + step, values_in: values})
        if step % every == every - 1:
            print(saver.save(sess, "./model", global_step=step))
    print(sess.run(total))
