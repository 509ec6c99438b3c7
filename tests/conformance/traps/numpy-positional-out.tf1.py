import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--drift", type=int, default=0)
a = p.parse_args()
weights = np.ones(3, np.float32)
x = tf.placeholder(tf.float32, [3])
with tf.Session() as sess:
    for k in range(40):
        print(sess.run(tf.reduce_sum(x * weights), {x: [1, 2, 3]}))
        np.add(weights, a.drift, weights)
# args: --drift 1
