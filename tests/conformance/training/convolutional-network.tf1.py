import numpy as np
import tensorflow as tf


def weights(*shape):
    return tf.Variable(0.2 * np.sin(np.arange(np.prod(shape))).reshape(shape).astype(np.float32))


x = tf.placeholder(tf.float32, [None, 64])
labels = tf.placeholder(tf.float32, [None, 3])
image = tf.reshape(x, [-1, 8, 8, 1])
conv = tf.nn.relu(tf.nn.conv2d(image, weights(3, 3, 1, 4), [1, 1, 1, 1], "SAME") + weights(4))
pool = tf.nn.max_pool(conv, [1, 2, 2, 1], [1, 2, 2, 1], "SAME")
conv = tf.nn.relu(tf.nn.bias_add(tf.nn.conv2d(pool, weights(2, 2, 4, 2), [1, 1, 1, 1], "VALID"), weights(2)))
logits = tf.matmul(tf.reshape(conv, [-1, 18]), weights(18, 3)) + weights(3)
loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(labels=labels, logits=logits))
train = tf.train.AdamOptimizer(0.01).minimize(loss)
feed = {x: np.cos(np.arange(384) * 0.37).reshape(6, 64), labels: np.eye(3)[[0, 1, 2, 0, 1, 2]]}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(4):
        print(step, sess.run([loss, train], feed)[0])
