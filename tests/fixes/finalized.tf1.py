import tensorflow as tf

w = tf.Variable([1.0, 2.0])
grow = w.assign(w * 1.5)
init = tf.global_variables_initializer()
tf.get_default_graph().finalize()

with tf.Session() as sess:
    sess.run(init)
    for step in range(4):
        sess.run(grow)
        squares = tf.square(w)
        print(sess.run(tf.reduce_sum(squares)))
