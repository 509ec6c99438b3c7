import tensorflow as tf

level = tf.ones([100])
decay = tf.fill([100], 0.999999)

# shown from here
lowered = level * decay
with tf.Session() as sess:
    value = sess.run(level)
    for step in range(1000):
        value = sess.run(lowered, {level: value})
