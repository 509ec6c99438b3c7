import tensorflow as tf

cells = tf.sparse_placeholder(tf.float32, [None, 2])
fixed = tf.SparseTensor([[0, 1]], [2.0], [1, 2])
given = tf.SparseTensorValue([[0, 0], [2, 1]], [1.0, 3.0], [3, 2])
with tf.Session() as sess:
    print(sess.run({"cells": cells, "sum": tf.reduce_sum(cells.values)}, {cells: given}), fixed.eval())
