import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--drift", type=float, default=0.0)
a = p.parse_args()
state = np.zeros(4, np.float32); replay = []
with tf.Session() as sess:
    for step in range(40):
        obs = sess.run(tf.cast(state, tf.float32))
        q = sess.run(tf.reduce_sum(tf.square(state)))
        replay.append(obs)
        state += a.drift
print(np.sum(replay))
# args: --drift 1
