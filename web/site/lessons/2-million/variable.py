import tensorflow as tf

level = tf.ones([100])
decay = tf.fill([100], 0.999999)

# shown from here
state = tf.Variable(level)
lower = state.assign(state * decay).op
with tf.Session() as sess:
    sess.run(state.initializer)
    for step in range(1000):
        sess.run(lower)
