import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--evals", type=int, default=0)
a = p.parse_args()
table = np.ones((3000, 1000), np.float32)
prior = tf.reduce_sum(tf.constant(table))
tf.add_to_collection("losses", prior)
loss = tf.add_n(tf.get_collection("losses"))
with tf.Session() as sess:
    print(sess.run(prior))
    for _ in range(a.evals):
        print(sess.run(loss))
# args: --evals 1
