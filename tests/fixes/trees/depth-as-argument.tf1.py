import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
DIM = 6


def weights(rows, columns):
    return tf.Variable(rng.randn(rows, columns).astype("float32") * 0.4)


def random_tree(size):
    if size == 1:
        return int(rng.randint(20))
    cut = rng.randint(1, size)
    return random_tree(cut), random_tree(size - cut)


words = weights(20, DIM)
join = weights(2 * DIM, DIM)
out = weights(DIM, 3)
def dense(x, w, act=None):
    y = tf.matmul(x, w)
    if act is not None:
        y = act(y)
    return y
def encode(tree, depth=0):
    if isinstance(tree, int):
        return tf.gather(words, [tree]) * 0.9 ** depth
    return dense(tf.concat([encode(tree[0], depth + 1), encode(tree[1], depth + 1)], 1), join, tf.tanh)
trees = [random_tree(rng.randint(1, 8)) for _ in range(14)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for tree in trees:
        print("%.4f" % sess.run(dense(encode(tree), out)).sum())
