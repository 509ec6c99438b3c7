"""A Tree-LSTM that builds a graph for each of 256 trees. Prints its seconds and a checksum."""

import time

import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_eager_execution()
rng = np.random.RandomState(0)
DIM = 64


def random_tree(size):
    if size == 1:
        return int(rng.randint(1000))
    cut = rng.randint(1, size)
    return random_tree(cut), random_tree(size - cut)


words = tf.Variable(rng.randn(1000, DIM).astype("float32"))
weights = tf.Variable(rng.randn(2 * DIM, 5 * DIM).astype("float32") * 0.1)
bias = tf.Variable(tf.zeros([5 * DIM]))


def encode(tree):
    if isinstance(tree, int):
        c = tf.gather(words, [tree])
        return tf.tanh(c), c
    left_h, left_c = encode(tree[0])
    right_h, right_c = encode(tree[1])
    gates = tf.matmul(tf.concat([left_h, right_h], 1), weights) + bias
    i, left_f, right_f, o, u = tf.split(gates, 5, 1)
    c = tf.sigmoid(i) * tf.tanh(u) + tf.sigmoid(left_f) * left_c + tf.sigmoid(right_f) * right_c
    return tf.sigmoid(o) * tf.tanh(c), c


trees = [random_tree(rng.randint(2, 12)) for _ in range(256)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    started = time.perf_counter()
    checksum = 0.0
    for tree in trees:
        h, _ = encode(tree)
        checksum += float(np.abs(sess.run(h)).sum())
    print(time.perf_counter() - started, checksum)
