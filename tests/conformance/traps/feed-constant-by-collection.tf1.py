import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--evals", type=int, default=0)
a = p.parse_args()
table = np.ones((3000, 1000), np.float32)
total = tf.reduce_sum(tf.constant(table))
tf.summary.scalar("total", total)
merged = tf.summary.merge_all()
with tf.Session() as sess:
    print(sess.run(total))
    for _ in range(a.evals):
        print(len(sess.run(merged)))
# args: --evals 1
