import numpy as np
import tensorflow as tf

data = np.arange(100.0).reshape(50, 2)
sess = tf.Session()
total = 0
for start in range(0, 50, 4):
    batch = data[start:start + 4]
    batch = tf.convert_to_tensor(batch, tf.float32)
    with tf.name_scope("stats"):
        mean = tf.reduce_mean(batch, name="mean_%d" % start)
    total += sess.run(mean)
print(total)
