import tensorflow as tf

v = tf.Variable(1.0)
sess = tf.Session(); sess.run(v.initializer)
DEBUG = False
for i in range(20):
    y = v * float(i)
    print(sess.run(y))
    if DEBUG:
        print(sess.run(y + 1))
