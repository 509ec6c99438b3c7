import numpy as np
import tensorflow as tf

y = tf.constant([1.0, 0.5])
t, h = 0.0, 0.02
while t < 1.0:
    y = y + h * (-y + np.sin(t))
    t += h
print(tf.Session().run(y))
