import tensorflow as tf

# Inputs: the check varies these.
turns = 1_000_000
rate = 0.999999

level = tf.ones([100])
decay = tf.fill([100], rate)

_, level = tf.while_loop(
    lambda i, level: i < turns,
    lambda i, level: (i + 1, level * decay),
    (0, level),
)

with tf.Session() as sess:
    print(sess.run(level)[0])
