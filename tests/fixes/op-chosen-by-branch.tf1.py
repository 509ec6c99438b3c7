import tensorflow as tf

v = tf.Variable(1.0)
sess = tf.Session()
sess.run(v.initializer)
for i in range(40):
    if i % 3 == 0:
        op = tf.assign_add(v, 0.5 * i)
    else:
        op = tf.assign(v, v * 0.9)
    sess.run(op)
print(sess.run(v))
