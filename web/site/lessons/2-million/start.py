import tensorflow as tf

# Inputs: the check varies these.
turns = 1_000_000
rate = 0.999999

level = tf.ones([100])
decay = tf.fill([100], rate)

for step in range(turns):
    level = level * decay

with tf.Session() as sess:
    print(sess.run(level)[0])
