import numpy as np
import tensorflow as tf

# Inputs: the check varies these.
laps = 40
rate = 0.9999

level = tf.placeholder(tf.float32, [10_000])
_, lowered = tf.while_loop(
    lambda i, x: i < 500 * laps,
    lambda i, x: (i + 1, x * rate),
    (0, level),
)

value = np.ones(10_000, np.float32)
with tf.Session() as sess:
    value = sess.run(lowered, {level: value})
print(value[0])
