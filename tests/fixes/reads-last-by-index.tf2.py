import math
import tensorflow as tf
@tf.function
def paths(s0, z, sigma=0.2, T=1.0):
    n = z.shape[0]
    dt = T / n
    s = [s0]
    for i in range(1, n + 1):
        s.append(s[i - 1] * tf.exp(-0.5 * sigma ** 2 * dt + sigma * math.sqrt(dt) * z[i - 1]))
    return tf.stack(s, 1)
z = tf.reshape(tf.sin(tf.range(100.)), [50, 2])
print(paths(tf.constant([100., 90.]), z).numpy()[:, -1])
