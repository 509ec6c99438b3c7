import numpy as np
import tensorflow as tf

p = tf.placeholder(tf.float32, [20, 3])
d = tf.stack([tf.reduce_sum(tf.square(p[i] - p[j])) for i in range(20) for j in range(20)])
with tf.Session() as sess:
    print(sess.run(d, {p: np.arange(60).reshape(20, 3)})[:5])
