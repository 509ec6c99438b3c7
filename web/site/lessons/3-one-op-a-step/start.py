import tensorflow as tf

# Inputs: the check varies these.
steps = 600
deposit = 5.0

balance = tf.Variable(100.0)

with tf.Session() as sess:
    sess.run(balance.initializer)
    for step in range(steps):
        sess.run(balance.assign(balance * 1.001 + deposit))
    print(sess.run(balance))
