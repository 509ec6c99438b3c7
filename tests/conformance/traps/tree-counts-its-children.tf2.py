import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--wild", action="store_true")
a = p.parse_args()
rng = np.random.RandomState(0)
class Node:
    def __init__(self, word, *children):
        self.word, self.children = word, list(children)
N = Node
def some(k):
    return [N(0, N(1)), N(2, N(3, N(4))), N(5, N(6, N(7, N(8)))), N(1, N(2))]
trees = [[tree for k in range(4) for tree in some(k)], [N(0, N(1), N(1), N(7)), N(2, N(6, N(4), N(5)), N(6, N(2))), N(3)]][a.wild]
E = tf.Variable(rng.randn(9, 3).astype("float32"))
W = tf.Variable(rng.randn(6, 3).astype("float32"))
U = tf.Variable(rng.randn(3, 3).astype("float32"))
def encode(node):
    x = tf.gather(E, [node.word])
    if not node.children:
        return x
    s = tf.zeros([1, 3])
    n = 0.0
    for c in node.children:
        s = s + encode(c)
        n += 1
    return x + s / n
@tf.function
def predict(tree):
    return encode(tree)
for tree in trees:
    print(predict(tree).numpy())
# args: --wild
# must be fixed
