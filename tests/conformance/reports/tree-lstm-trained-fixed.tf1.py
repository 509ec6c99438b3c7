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


class TreeLSTM:
    def __init__(self, dim):
        self.embeddings = weights(20, dim)
        self.W = weights(2 * dim, 5 * dim)
        self.b = tf.Variable(tf.zeros([5 * dim]))
        self.U = weights(dim, 3)

    def cell(self, left, right):
        (h_left, c_left), (h_right, c_right) = left, right
        gates = tf.matmul(tf.concat([h_left, h_right], axis=1), self.W) + self.b
        i, f_left, f_right, o, u = tf.split(gates, 5, axis=1)
        c = tf.sigmoid(i) * tf.tanh(u) + tf.sigmoid(f_left) * c_left + tf.sigmoid(f_right) * c_right
        return tf.sigmoid(o) * tf.tanh(c), c

    def logits(self, words, pairs, ends):
        def join_depth(depth, h, c):
            rows = pairs[ends[depth - 1]:ends[depth]]
            left, right = [(tf.gather(h, child), tf.gather(c, child)) for child in tf.unstack(rows, axis=1)]
            new_h, new_c = self.cell(left, right)
            return depth + 1, tf.concat([h, new_h], 0), tf.concat([c, new_c], 0)

        h = tf.nn.embedding_lookup(self.embeddings, words)
        _, h, _ = tf.while_loop(lambda depth, h, c: depth < tf.size(ends), join_depth, [1, h, tf.zeros_like(h)])
        return tf.matmul(h[-1:], self.U)


def by_depth(tree, children_of):
    """The nodes, the lowest first; where each depth ends; and the row of each node."""
    levels = []

    def visit(node):
        depth = 1 + max([visit(child) for child in children_of(node)], default=-1)
        if depth == len(levels):
            levels.append([])
        levels[depth].append(node)
        return depth

    visit(tree)
    nodes = [node for level in levels for node in level]
    return nodes, np.cumsum([len(level) for level in levels]), {id(node): row for row, node in enumerate(nodes)}


def feed(tree):
    nodes, last, row = by_depth(tree, lambda node: [] if node.is_leaf else [node.left, node.right])
    return {
        words: [vocab[node.word] for node in nodes if node.is_leaf],
        pairs: [[0, 0] if node.is_leaf else [row[id(node.left)], row[id(node.right)]] for node in nodes],
        ends: last,
        label: [tree.label],
    }


model = TreeLSTM(DIM)
optimizer = tf.train.GradientDescentOptimizer(0.1)
trees = [random_tree(rng.randint(1, 8)) for _ in range(10)]
words, ends, label = [tf.placeholder(tf.int32, [None]) for _ in range(3)]
pairs = tf.placeholder(tf.int32, [None, 2])
logits = model.logits(words, pairs, ends)
loss = tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=label, logits=logits))
train = optimizer.minimize(loss)
best = tf.argmax(logits, 1)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for epoch in range(2):
        total = 0.0
        for tree in trees:
            total += sess.run([loss, train], feed(tree))[0]
        print("%.4f" % total)
    print([int(sess.run(best, feed(tree))[0]) for tree in trees])
