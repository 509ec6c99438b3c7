import numpy as np
import tensorflow as tf

table = tf.Variable(tf.zeros([2000, 1000]))
saver = tf.train.Saver()
rows = np.arange(1000)
values = np.linspace(0, 1, 10**6, dtype=np.float32).reshape(1000, 1000)

with tf.Session() as sess:
    sess.run(table.initializer)
    for step in range(600):
        sess.run(tf.scatter_update(table, rows + step, values).op)
        if step % 200 == 199:
            print(saver.save(sess, "model", global_step=step))
