import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--length", type=int, default=200)
a = p.parse_args()
x = tf.placeholder(tf.float32, [None])
h = tf.constant(0.0); states = []
for t in range(200):
    h = tf.tanh(h + x[t])
    states.append(h)
with tf.Session() as sess:
    print(sess.run(states[a.length - 1], {x: np.ones(a.length)}))
# args: --length 50
