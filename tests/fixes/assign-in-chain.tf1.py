import tensorflow as tf

count = tf.Variable(0.0)
x = tf.constant(1.0)
for i in range(30):
    with tf.control_dependencies([count.assign_add(1.0)]):
        x = x * 1.1

with tf.Session() as sess:
    sess.run(count.initializer)
    print(sess.run(x), sess.run(count))
