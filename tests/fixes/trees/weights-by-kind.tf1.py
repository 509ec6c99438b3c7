from collections import namedtuple
import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
DIM = 6


def weights(rows, columns):
    return tf.Variable(rng.randn(rows, columns).astype("float32") * 0.4)


Node = namedtuple("Node", "kind word children")
def random_tree(size):
    if size == 1:
        return Node("leaf", int(rng.randint(20)), ())
    cut = rng.randint(1, size)
    return Node(["np", "vp"][rng.randint(2)], None, (random_tree(cut), random_tree(size - cut)))
words = weights(20, DIM)
joins = {kind: weights(2 * DIM, DIM) for kind in ["np", "vp"]}
def encode(node):
    if node.kind == "leaf":
        return tf.gather(words, [node.word])
    left, right = node.children
    return tf.tanh(tf.matmul(tf.concat([encode(left), encode(right)], 1), joins[node.kind]))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(14):
        tree = random_tree(rng.randint(1, 8))
        print("%.4f" % sess.run(encode(tree)).sum())
