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
words = weights(20, DIM)
join = weights(2 * DIM, DIM)
out = weights(DIM, 3)
def leaf(node):
    return tf.gather(words, vocab[node.word])
def compose(node):
    children = tf.concat([encode(node.left), encode(node.right)], axis=0)
    return tf.tanh(tf.tensordot(children, join, 1))
def encode(node):
    return leaf(node) if node.is_leaf else compose(node)
predict = tf.function(lambda tree: encode(tree))
trees = [random_tree(rng.randint(1, 8)) for _ in range(14)]
for tree in trees:
    print("%.4f" % predict(tree).numpy().sum())
