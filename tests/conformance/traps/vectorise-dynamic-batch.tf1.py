import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--rows", type=int, default=200)
a = p.parse_args()
x = tf.placeholder(tf.float32, [None, 2])
parts = []
for i in range(200):
    parts.append(tf.reduce_sum(tf.square(x[i])))
with tf.Session() as sess:
    print(sess.run(parts[:a.rows], {x: np.ones((a.rows, 2))})[-1])
# args: --rows 50
