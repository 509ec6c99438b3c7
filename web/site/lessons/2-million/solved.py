import tensorflow as tf

level = tf.ones([100])
decay = tf.fill([100], 0.999999)

_, level = tf.while_loop(
    lambda i, level: i < 1_000_000,
    lambda i, level: (i + 1, level * decay),
    (0, level),
)

with tf.Session() as sess:
    print(sess.run(level)[0])
