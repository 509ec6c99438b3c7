import tensorflow as tf

tf.flags.DEFINE_enum("order", "rows", ["rows", "columns"], "")
tf.flags.DEFINE_integer("size", 3, "", lower_bound=1)
with tf.device(device_name_or_function="/cpu:0"):
    v = tf.Variable([[0, 2, 1], [4, 0, 0]])
changes = [v.scatter_add(tf.IndexedSlices([[1, 1, 1]], [1])), v.scatter_nd_update([[0, 0]], [9])]
counts = [tf.count_nonzero(v, reduction_indices=1, keep_dims=True), tf.arg_max(v, dimension=1)]
with tf.Session() as sess:
    sess.run(v.initializer)
    for tensor in counts + changes:
        print(sess.run(tensor).tolist(), sess.graph.is_fetchable(tensor))
print(tf.flags.FLAGS.order, tf.flags.FLAGS.size)
