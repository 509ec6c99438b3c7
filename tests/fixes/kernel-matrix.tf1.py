import numpy as np
import tensorflow as tf

N = 12
a = tf.placeholder(tf.float32, [N, 3])
rows = []
for i in range(N):
    row = []
    for j in range(N):
        row.append(tf.exp(-tf.reduce_sum((a[i] - a[j]) ** 2)))
    rows.append(tf.stack(row))
K = tf.stack(rows)
print(tf.Session().run(K, {a: np.sin(np.arange(36)).reshape(N, 3)}).sum())
