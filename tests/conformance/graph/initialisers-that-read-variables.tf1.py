import tensorflow as tf

a = tf.Variable(2.0, name="a")
b = tf.Variable(a.initialized_value() * 3, name="b")
c = tf.Variable(b.initialized_value() + a, name="c")
d = tf.Variable(tf.cond(tf.constant(True), lambda: a + 10, lambda: b * 2), name="d")
with tf.Session() as sess:
    sess.run(d.initializer)
    print(sess.run(d))
    sess.run(tf.global_variables_initializer())
    print(sess.run([a, b, c, d]))
