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
def encode(node):
    x = tf.gather(E, [node.word])
    if not node.children:
        return x
    hs = []
    s = x
    for c in node.children:
        hs.append(encode(c))
        s += tf.add_n(hs)
    return s
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for tree in trees:
        print(sess.run(encode(tree)))
# args: --wild
