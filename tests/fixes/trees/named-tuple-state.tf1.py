import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
DIM = 6


def weights(rows, columns):
    return tf.Variable(rng.randn(rows, columns).astype("float32") * 0.4)


import collections
State = collections.namedtuple("State", "h c")
def random_tree(size):
    if size == 1:
        return int(rng.randint(20))
    cut = rng.randint(1, size)
    return random_tree(cut), random_tree(size - cut)


words = weights(20, DIM)
join = weights(2 * DIM, DIM)
out = weights(DIM, 3)
def encode(tree):
    if type(tree) is int:
        x = tf.nn.embedding_lookup(words, [tree])
        return State(h=tf.tanh(x), c=x)
    l, r = [encode(t) for t in tree]
    c = tf.matmul(tf.concat([l.h, r.h], 1), join) + l.c * r.c
    return State(tf.tanh(c), c)
trees = [random_tree(rng.randint(1, 8)) for _ in range(14)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for tree in trees:
        print("%.4f" % sess.run(encode(tree).h).sum())
