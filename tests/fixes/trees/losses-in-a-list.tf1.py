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
def encode(tree, losses):
    if isinstance(tree, int):
        h = tf.gather(words, [tree])
    else:
        h = tf.tanh(tf.matmul(tf.concat([encode(tree[0], losses), encode(tree[1], losses)], 1), join))
    losses.append(tf.reduce_sum(tf.square(h)))
    return h
trees = [random_tree(rng.randint(1, 8)) for _ in range(14)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for tree in trees:
        losses = []
        encode(tree, losses)
        print("%.4f" % sess.run(tf.add_n(losses)))
