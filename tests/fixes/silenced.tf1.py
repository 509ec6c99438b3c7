import tensorflow as tf

sess = tf.Session()
for i in range(20):  # noqa: op-in-loop
    sess.run(tf.add(1, 2))
for i in range(20):
    sess.run(tf.add(1, 2))  # noqa
for i in range(20):
    sess.run(tf.add(1, 2))  # noqa: E501, retracing
