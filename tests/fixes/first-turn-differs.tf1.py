import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [30, 2])
out = None
for i in range(30):
    row = tf.tanh(x[i:i+1] * 2)
    if out is None:
        out = row
    else:
        out = tf.concat([out, row], 0)
print(tf.Session().run(out, {x: np.sin(np.arange(60)).reshape(30, 2)}).sum())
