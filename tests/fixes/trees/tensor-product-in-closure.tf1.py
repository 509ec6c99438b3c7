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


def main():
    words = weights(20, DIM)
    V = tf.Variable(rng.randn(DIM, 2 * DIM, 2 * DIM).astype("float32") * 0.1)
    W = weights(2 * DIM, DIM)

    def encode(tree):
        if not isinstance(tree, tuple):
            return tf.gather(words, [tree])
        x = tf.concat([encode(child) for child in (tree[0], tree[1])], 1)
        slices = []
        for k in range(DIM):
            slices.append(tf.matmul(tf.matmul(x, V[k]), tf.transpose(x)))
        return tf.tanh(tf.concat(slices, 1) + tf.matmul(x, W))

    sess = tf.Session()
    sess.run(tf.global_variables_initializer())
    for _ in range(12):
        print("%.4f" % sess.run(encode(random_tree(rng.randint(1, 6)))).sum())


main()
