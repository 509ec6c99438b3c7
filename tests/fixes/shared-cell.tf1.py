import numpy as np
import tensorflow as tf

T = 30
x = tf.placeholder(tf.float32, [2, T, 3])

def cell(inputs, h):
    w = tf.get_variable("w", [6, 3], initializer=tf.constant_initializer(0.1))
    return tf.tanh(tf.matmul(tf.concat([inputs, h], 1), w))

h = tf.zeros([2, 3])
outputs = [None] * T
with tf.variable_scope("rnn") as scope:
    for t in range(T):
        if t > 0:
            scope.reuse_variables()
        h = cell(x[:, t, :], h)
        outputs[t] = h
loss = tf.reduce_mean(tf.square(tf.stack(outputs, axis=1) - 0.2))
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for i in range(2):
        print(sess.run([loss, train], {x: np.sin(np.arange(180)).reshape(2, T, 3)})[0])
