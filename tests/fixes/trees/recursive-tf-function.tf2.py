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


@tf.function
def encode(tree):
    if isinstance(tree, int):
        return tf.gather(words, [tree])
    return tf.tanh(tf.matmul(tf.concat([encode(tree[0]), encode(tree[1])], 1), join))


trees = [random_tree(rng.randint(1, 8)) for _ in range(14)]
for tree in trees:
    print("%.4f" % encode(tree).numpy().sum())
