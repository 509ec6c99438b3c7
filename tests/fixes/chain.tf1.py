import tensorflow as tf

level = tf.ones([4])
decay = tf.fill([4], 0.99)

# Let it fade.
for step in range(100):  # a long time
    level = level * decay

with tf.Session() as sess:
    print(sess.run(level))
