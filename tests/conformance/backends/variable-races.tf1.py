# What a run sees of a variable that it also changes, and that arrays handed in or out are copies.
import numpy as np
import tensorflow as tf

weights = tf.Variable([1.0, 2.0])
loss = tf.reduce_sum(tf.square(weights - 5.0))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
incoming = tf.placeholder(tf.float32, [2])
load = tf.assign(weights, incoming)
with tf.control_dependencies([tf.assign_add(weights, [1.0, 1.0])]):
    doubled = weights * 2
fixed = tf.ones([3]) * 4

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print(sess.run([train, loss, weights])[1:])
    print(sess.run(doubled), sess.run(doubled))
    values = np.array([7.0, 8.0], np.float32)
    sess.run(load.op, {incoming: values})
    sess.run(tf.assign_sub(weights, [1.0, 1.0]))
    print(values)
    held = sess.run(weights)
    sess.run(train)
    print(held)
    held[0] = 100
    print(sess.run(weights))
    for _ in range(4):
        result = sess.run(fixed)
        print(result)
        result += 1
