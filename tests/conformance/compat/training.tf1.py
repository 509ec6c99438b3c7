import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_eager_execution()
x = tf.placeholder(tf.float32, [None, 2])
w = tf.get_variable("w", initializer=[[0.5], [-0.5]])
_, y = tf.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, tf.tanh(y)), (0, tf.matmul(x, w)))
loss = tf.reduce_mean(tf.square(y - 0.25))
train = tf.train.AdamOptimizer(0.1).minimize(loss)
print(w)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        print(sess.run([loss, train], {x: np.eye(2)})[0])
