import numpy as np
import tensorflow as tf

level = tf.placeholder(tf.float32, [10_000])
_, lowered = tf.while_loop(
    lambda i, x: i < 20_000,
    lambda i, x: (i + 1, x * 0.9999),
    (0, level),
)

value = np.ones(10_000, np.float32)
with tf.Session() as sess:
    value = sess.run(lowered, {level: value})
print("%.3f" % value[0])
