import math

import tensorflow as tf

weight = tf.Variable(3.0)
step = tf.train.GradientDescentOptimizer(0.25).minimize(tf.square(weight))
tiny = weight / math.factorial(25)
supervisor = tf.train.Supervisor()
with supervisor.managed_session() as sess:
    while not supervisor.should_stop():
        sess.run(step)
        if sess.run(weight) < 0.5:
            supervisor.request_stop()
    print(sess.run(weight), sess.run(tiny) * 1e25)
    try:
        sess.run(weight + 1)
    except RuntimeError as error:
        print(error)
