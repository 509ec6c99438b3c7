import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--size", type=int, default=2)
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
    return tf.reshape(tf.cumsum(tf.reshape(h, [-1])), tf.shape(h))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for i in range(12):
        print(sess.run(encode(grow(a.size + i % 2))))
# args: --size 7
# must be fixed
