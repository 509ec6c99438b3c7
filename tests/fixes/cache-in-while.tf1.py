import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None])
cache = {}
sess = tf.Session()
i = 0
while i < 200:
    k = 1 + i % 12
    if k not in cache:
        cache[k] = tf.nn.top_k(x, k).values
    sess.run(cache[k], {x: np.arange(20)})
    i += 1
