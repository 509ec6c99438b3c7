import numpy as np
import tensorflow.compat.v1 as tf

# Inputs: the check varies these.
steps = 200
every = 100

tf.disable_eager_execution()
x = np.random.RandomState(0).randn(32, 4).astype("float32")
y = x @ np.array([[1], [-2], [3], [-4]], "float32")

weights = tf.Variable(tf.zeros([4, 1]), name="weights")
rate = tf.Variable(0.0, name="rate")
slope = tf.matmul(x, tf.matmul(x, weights) - y, transpose_a=True)
train = weights.assign_sub(rate * slope)
saver = tf.train.Saver()


def set_rate(sess, value):
    sess.run(rate.assign(value))


with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(1, steps + 1):
        set_rate(sess, 0.005 / step)
        sess.run(train)
        if step % every == 0:
            saver.save(sess, "./model", global_step=step)
    print(sess.run(weights).ravel())
