import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
DIM = 6


def weights(rows, columns):
    return tf.Variable(rng.randn(rows, columns).astype("float32") * 0.4)


words = weights(20, DIM)
join = weights(DIM, 2 * DIM)
flip = weights(DIM, DIM)


class Word:
    def __init__(self, index):
        self.index = index

    def vector(self):
        return tf.reshape(words[self.index], [DIM, 1])


class Not:
    def __init__(self, child):
        self.child = child

    def vector(self):
        return tf.nn.relu(tf.matmul(flip, self.child.vector()))


class Pair:
    def __init__(self, left, right):
        self.left, self.right = left, right

    def vector(self):
        return tf.tanh(tf.matmul(join, tf.concat([self.left.vector(), self.right.vector()], 0)))


def random_tree(size):
    if size == 1:
        return Word(int(rng.randint(20)))
    if rng.rand() < 0.3:
        return Not(random_tree(size - 1))
    cut = rng.randint(1, size)
    return Pair(random_tree(cut), random_tree(size - cut))


trees = [random_tree(rng.randint(1, 8)) for _ in range(14)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for tree in trees:
        print("%.4f" % tree.vector().eval().sum())
