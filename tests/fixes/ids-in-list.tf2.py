import numpy as np
import tensorflow as tf

table = tf.constant(np.arange(40.0).reshape(20, 2))
@tf.function
def embed(ids):
    return tf.reduce_mean(tf.gather(table, ids), 0)
sentences = [[(i * j) % 20 for j in range(1 + i % 7)] for i in range(20)]
for s in sentences:
    print(embed(s).numpy())
