import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--wild", action="store_true")
a = p.parse_args()
rng = np.random.RandomState(0)
def some(k):
    return [(k, 1), ((2, k), 4), (5, (k, 7)), (k, (2, (3, (4, (5, 6)))))]
trees = [[tree for k in range(4) for tree in some(k)], [((None, 1), (2, None)), (None, (None, 3))]][a.wild]
E = tf.Variable(rng.randn(9, 3).astype("float32"))
U = tf.Variable(rng.randn(3, 3).astype("float32"))
def encode(tree):
    if tree is None:
        return tf.zeros([1])
    if isinstance(tree, int):
        return E[tree]
    l, r = encode(tree[0]), encode(tree[1])
    return tf.tanh(l - 2 * r + U[0])
@tf.function
def predict(tree):
    return encode(tree)
for tree in trees:
    print(predict(tree).numpy())
# args: --wild
