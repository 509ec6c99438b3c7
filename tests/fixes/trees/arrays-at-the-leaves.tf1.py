import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
DIM = 6


def weights(rows, columns):
    return tf.Variable(rng.randn(rows, columns).astype("float32") * 0.4)


def random_tree(depth):
    if depth == 0 or rng.rand() < 0.25:
        return rng.randn(DIM).astype("float32")
    return [random_tree(depth - 1) for _ in range(rng.randint(1, 4))]


W = weights(DIM, DIM)


def pool(tree, W, scale=0.5):
    if not isinstance(tree, list):
        return tf.constant(tree)
    children = tf.stack([pool(child, W, scale) for child in tree])
    return tf.reduce_max(tf.tanh(tf.matmul(children, W)), axis=0) * scale + tf.reduce_mean(children, 0) / len(tree)


with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(12):
        print("%.4f" % sess.run(pool(random_tree(3), W)).sum())
