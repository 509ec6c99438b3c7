import numpy as np
import tensorflow as tf

vectors = np.sin(np.arange(40000)).reshape(1000, 40)
table = tf.get_variable("table", [1000, 40], initializer=tf.constant_initializer(vectors))
row = tf.reduce_sum(table[7])

with tf.Session() as sess:
    tf.global_variables_initializer().run()
    print(sess.run(row))
