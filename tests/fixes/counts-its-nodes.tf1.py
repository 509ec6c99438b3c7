import tensorflow as tf

x = tf.constant(2.0)
with tf.Session() as sess:
    for step in range(30):
        value = sess.run(x * step)
print(value, len(sess.graph._nodes_by_name))
