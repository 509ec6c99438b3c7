import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
DIM = 6


def weights(rows, columns):
    return tf.Variable(rng.randn(rows, columns).astype("float32") * 0.4)


class Node:
    def __init__(self, word=None, left=None, right=None):
        self.word = word
        self.left = left
        self.right = right
        self.label = int(rng.randint(3))

    @property
    def is_leaf(self):
        return self.left is None


def random_tree(size):
    if size == 1:
        return Node(word="w%d" % rng.randint(20))
    cut = rng.randint(1, size)
    return Node(left=random_tree(cut), right=random_tree(size - cut))


vocab = {"w%d" % i: i for i in range(20)}
E = weights(20, DIM)
W = {g: weights(2 * DIM, DIM) for g in "ifou"}
b = {g: tf.Variable(tf.zeros([DIM])) for g in "ifou"}
def encode(node):
    if node.is_leaf:
        x = tf.nn.embedding_lookup(E, [vocab[node.word]])
        return x, tf.zeros([1, DIM])
    (hl, cl), (hr, cr) = encode(node.left), encode(node.right)
    both = tf.concat([hl, hr], 1)
    def gate(name):
        return tf.matmul(both, W[name]) + b[name]
    i, f, o = [tf.sigmoid(gate(g)) for g in "ifo"]
    c = i * tf.tanh(gate("u")) + f * (cl + cr)
    return o * tf.tanh(c), c
trees = [random_tree(rng.randint(1, 8)) for _ in range(14)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for tree in trees:
        print("%.4f" % sess.run(encode(tree)[0]).sum())
