import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [30])
y = 2.0 * tf.stack([tf.sin(x[i]) + x[i] for i in range(30)])
print(tf.Session().run(y, {x: np.arange(30)}).sum())
