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

    def embed(self, word):
        return tf.expand_dims(tf.nn.embedding_lookup(self.embeddings, vocab[word]), 0)  # bloat

    def cell(self, left, right):
        (h_left, c_left), (h_right, c_right) = left, right
        gates = tf.matmul(tf.concat([h_left, h_right], axis=1), self.W) + self.b  # bloat
        i, f_left, f_right, o, u = tf.split(gates, 5, axis=1)  # bloat
        c = tf.sigmoid(i) * tf.tanh(u) + tf.sigmoid(f_left) * c_left + tf.sigmoid(f_right) * c_right  # bloat
        return tf.sigmoid(o) * tf.tanh(c), c  # bloat

    def encode(self, node):
        if node.is_leaf:
            # A word has no memory yet.
            h = self.embed(node.word)
            c = tf.zeros_like(h)  # bloat
        else:
            h, c = self.cell(self.encode(node.left), self.encode(node.right))
        return h, c

    def logits(self, tree):
        h, _ = self.encode(tree)
        return tf.matmul(h, self.U)  # bloat


model = TreeLSTM(DIM)
optimizer = tf.train.GradientDescentOptimizer(0.1)
trees = [random_tree(rng.randint(1, 8)) for _ in range(10)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for epoch in range(2):
        total = 0.0
        for tree in trees:
            logits = model.logits(tree)
            loss = tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=[tree.label], logits=logits))  # bloat
            value, _ = sess.run([loss, optimizer.minimize(loss)])  # bloat
            total += value
        print("%.4f" % total)
    print([int(sess.run(tf.argmax(model.logits(tree), 1))[0]) for tree in trees])  # bloat
