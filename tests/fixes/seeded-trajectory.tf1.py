import numpy as np
import tensorflow as tf

forces = np.linspace(0, 1, 30)
path = [tf.constant([1.0, 0.0])]
for i, force in enumerate(forces):
    path.append(path[-1] * 0.9 + force * i)

with tf.Session() as sess:
    print(len(path), sess.run(path[-1]), sess.run(tf.reduce_sum(path)))
