import numpy as np
import tensorflow as tf

T = 30
em = tf.placeholder(tf.float32, [T, 3]); tr = tf.constant(np.cos(np.arange(9)).reshape(3, 3), tf.float32)
alpha = [None] * T
alpha[0] = em[0]
for t in range(1, T):
    alpha[t] = tf.reduce_logsumexp(alpha[t - 1][:, None] + tr, 0) + em[t]
print(tf.Session().run(alpha[-1], {em: np.sin(np.arange(T * 3)).reshape(T, 3)}))
