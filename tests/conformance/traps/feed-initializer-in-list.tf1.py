import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--restarts", type=int, default=0)
a = p.parse_args()
table = np.ones((3000, 1000), np.float32)
emb = tf.Variable(table)
total = tf.reduce_sum(emb)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    run = sess.run
    for _ in range(a.restarts):
        run(emb.initializer)
    print(sess.run(total))
# args: --restarts 1
