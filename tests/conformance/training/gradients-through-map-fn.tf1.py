import tensorflow as tf

rows = tf.constant([[1.0, 2.0], [3.0, 4.0], [0.5, -1.0]])
scale = tf.Variable(0.3)
norms = tf.map_fn(lambda row: tf.sqrt(tf.reduce_sum(tf.square(row * scale))), rows)
d_rows, d_scale = tf.gradients(tf.reduce_sum(norms * norms * norms), [rows, scale])
with tf.Session() as sess:
    sess.run(scale.initializer)
    print(sess.run(d_rows))
    print(sess.run(d_scale))
