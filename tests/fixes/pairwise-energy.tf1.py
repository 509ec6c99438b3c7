import numpy as np
import tensorflow as tf

N = 10
points = tf.placeholder(tf.float32, [N, 2])
charge = np.linspace(1, 2, N)
energy = 0.0
for i in range(N):
    for j in range(N):
        distance = tf.reduce_sum(tf.square(points[i] - points[j]))
        energy += charge[j] / (1.0 + distance)

with tf.Session() as sess:
    print(sess.run(energy, {points: np.sin(np.arange(2 * N)).reshape(N, 2)}))
