import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser(); p.add_argument("--probes", type=int, default=0); a = p.parse_args()
table = np.ones((3000, 1000), np.float32)
emb = tf.Variable(table)
total = tf.reduce_sum(emb)
drift = tf.reduce_sum(emb - emb.initial_value)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(total))
    for _ in range(a.probes):
        print(sess.run(drift))
# args: --probes 1
