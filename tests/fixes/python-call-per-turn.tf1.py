import numpy as np
import tensorflow as tf

np.random.seed(0)
x = tf.constant([1.0, 2.0])
for i in range(40):
    x = x * 0.9 + np.random.rand()
print(tf.Session().run(x))
