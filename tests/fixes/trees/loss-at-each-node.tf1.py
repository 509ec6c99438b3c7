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


class Model(object):
    def __init__(self):
        with tf.variable_scope("Composition"):
            tf.get_variable("W", initializer=rng.randn(2 * DIM, DIM).astype("float32"))
            tf.get_variable("E", initializer=rng.randn(20, DIM).astype("float32"))
            tf.get_variable("U", initializer=rng.randn(DIM, 3).astype("float32"))
        self.vocab = vocab
        self.sess = tf.Session()
        self.sess.run(tf.global_variables_initializer())

    def walk(self, node):
        with tf.variable_scope("Composition", reuse=True):
            W, E, U = tf.get_variable("W"), tf.get_variable("E"), tf.get_variable("U")
        if node.is_leaf:
            vector, loss = tf.gather(E, [self.vocab.get(node.word, 0)]), 0.0
        else:
            left, left_loss = self.walk(node.left)
            right, right_loss = self.walk(node.right)
            vector = tf.nn.relu(tf.matmul(tf.concat([left, right], 1), W)) * 0.3
            loss = left_loss + right_loss
        own = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=[node.label], logits=tf.matmul(vector, U))
        return vector, loss + tf.reduce_sum(own)

    def train(self, tree):
        _, loss = self.walk(tree)
        step = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
        return self.sess.run([loss, step])[0]


model = Model()
trees = [random_tree(rng.randint(1, 8)) for _ in range(14)]
for tree in trees:
    print("%.3f" % model.train(tree))
