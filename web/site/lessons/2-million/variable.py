import tensorflow as tf

# Inputs: the check varies these.
turns = 1_000_000
rate = 0.999999

level = tf.ones([100])
decay = tf.fill([100], rate)

state = tf.Variable(level)
lower = state.assign(state * decay).op
with tf.Session() as sess:
    sess.run(state.initializer)
    for step in range(turns):
        sess.run(lower)
    print(sess.run(state)[0])
