import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--wild", action="store_true")
a = p.parse_args()
rng = np.random.RandomState(0)
def some(k):
    return [(k, 1), ((2, k), 4), (5, (k, 7)), (k, (2, (3, (4, (5, 6)))))]
trees = [[tree for k in range(4) for tree in some(k)], [((0, 1), (2, 2)), 3, (((1, 1), (4, 5)), ((6, 7), (8, 1)))]][a.wild]
E = tf.Variable(rng.randn(9, 3).astype("float32"))
W = tf.Variable(rng.randn(6, 3).astype("float32"))
U = tf.Variable(rng.randn(3, 3).astype("float32"))
b = tf.Variable(rng.randn(1 + a.wild, 3).astype("float32"))
def encode(tree):
    if isinstance(tree, int):
        return tf.gather(E, [tree]) + b
    l, r = encode(tree[0]), encode(tree[1])
    return tf.reduce_sum(tf.tanh(tf.matmul(tf.concat([l, r], 1), W)) * b, 1, keepdims=True) + l
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for tree in trees:
        print(sess.run(encode(tree)))
# args: --wild
# must be fixed
