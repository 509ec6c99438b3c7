import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--least", default="several")
a = p.parse_args()
rng = np.random.RandomState(0)
def grow(size):
    if size == 1:
        return int(rng.randint(9))
    return grow(size // 2), grow(size - size // 2)
words = tf.Variable(rng.randn(9, 3).astype("float32"))
join = tf.Variable(rng.randn(6, 3).astype("float32"))
def encode(tree):
    if isinstance(tree, int):
        return tf.gather(words, [tree])
    h = tf.tanh(tf.matmul(tf.concat([encode(tree[0]), encode(tree[1])], 1), join))
    return h
opt = tf.train.MomentumOptimizer(0.1, 0.9)
opt.minimize(tf.reduce_sum(words) + tf.reduce_sum(join))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for i in range(10):
        tree = grow(1 if a.least == "one" and i % 2 else 2 + i % 3)
        sess.run(opt.minimize(tf.reduce_sum(tf.square(encode(tree)))))
    print(sess.run(join))
# args: --least one
