import numpy as np
import tensorflow as tf

table = tf.Variable(tf.zeros([2000, 1000]))
saver = tf.train.Saver()
rows = np.arange(1000)
values = np.linspace(0, 1, 10**6, dtype=np.float32).reshape(1000, 1000)

rows_in = tf.placeholder(tf.int64, [1000])
values_in = tf.placeholder(tf.float32, [1000, 1000])
update = tf.scatter_update(table, rows_in, values_in).op

with tf.Session() as sess:
    sess.run(table.initializer)
    for step in range(600):
        sess.run(update, {rows_in: rows + step, values_in: values})
        if step % 200 == 199:
            print(saver.save(sess, "model", global_step=step))
