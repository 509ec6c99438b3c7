import argparse
import collections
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
State = collections.namedtuple("State", "h size")
def fold(tree):
    if isinstance(tree, int):
        return State(tf.gather(E, [tree]), tf.ones([1, 1]))
    l, r = fold(tree[0]), fold(tree[1])
    return State(size=l.size + r.size, h=tf.tanh((l.h * l.size - r.h * r.size) @ U))
def encode(tree):
    return fold(tree).h
@tf.function
def predict(tree):
    return encode(tree)
for tree in trees:
    print(predict(tree).numpy())
# args: --wild
# must be fixed
