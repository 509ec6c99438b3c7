import tensorflow as tf

# Inputs: the check varies these.
turns = 1_000_000
rate = 0.999999

level = tf.ones([100])
decay = tf.fill([100], rate)

lowered = level * decay
with tf.Session() as sess:
    value = sess.run(level)
    for step in range(turns):
        value = sess.run(lowered, {level: value})
    print(value[0])
