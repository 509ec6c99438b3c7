import tensorflow as tf

def trial(rate):
    w = tf.Variable(0.0)
    loss = tf.square(w - 4.0)
    train = tf.train.GradientDescentOptimizer(rate).minimize(loss)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for _ in range(3):
            sess.run(train)
        return sess.run(loss)

for rate in [0.01 * k for k in range(1, 11)]:
    print(trial(rate))
