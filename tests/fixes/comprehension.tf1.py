import numpy as np
import tensorflow as tf

batch = tf.placeholder(tf.float32, [24, 2, 2])
w = tf.constant([[1.0, 2.0], [0.5, -1.0]])
products = tf.stack([tf.matmul(batch[i], w) * (i + 1) for i in range(24)])

with tf.Session() as sess:
    print(sess.run(products, {batch: np.cos(np.arange(96)).reshape(24, 2, 2)}).sum())
