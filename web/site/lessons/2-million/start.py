import tensorflow as tf

level = tf.ones([100])
decay = tf.fill([100], 0.999999)

for step in range(1_000_000):
    level = level * decay

with tf.Session() as sess:
    print(sess.run(level)[0])
