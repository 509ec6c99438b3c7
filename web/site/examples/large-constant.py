# Data in the graph
import numpy as np
import tensorflow as tf

vectors = np.linspace(0, 1, 2_000_000, dtype=np.float32).reshape(20_000, 100)
# The array is copied into the graph, as the variable's initial value.
table = tf.Variable(vectors)
looked_up = tf.reduce_sum(tf.gather(table, [3, 14, 15]))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(looked_up))
