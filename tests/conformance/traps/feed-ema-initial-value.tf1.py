import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--resets", type=int, default=0)
a = p.parse_args()
table = np.ones((3000, 1000), np.float32)
emb = tf.Variable(table)
backup = tf.Variable(emb.initialized_value(), trainable=False)
total = tf.reduce_sum(backup)
restore = tf.assign(emb, emb.initial_value)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(a.resets):
        sess.run(restore.op)
    print(sess.run(total))
# args: --resets 1
