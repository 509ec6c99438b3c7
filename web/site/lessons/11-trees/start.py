import numpy as np
import tensorflow as tf

# Inputs: the check varies these.
count = 40
seed = 0

rng = np.random.RandomState(seed)
words = tf.Variable(rng.randn(20, 4).astype("float32"))
weight = tf.Variable(rng.randn(8, 4).astype("float32") / 2)


def random_tree(size):
    if size == 1:
        return int(rng.randint(20))
    cut = rng.randint(1, size)
    return random_tree(cut), random_tree(size - cut)


def join(left, right):
    return tf.tanh(tf.concat([left, right], 1) @ weight)


trees = [random_tree(rng.randint(2, 12)) for _ in range(count)]


def encode(tree):
    if isinstance(tree, int):
        return tf.gather(words, [tree])
    return join(encode(tree[0]), encode(tree[1]))


scores = []
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for tree in trees:
        scores.append(sess.run(encode(tree))[0, 0])
print(np.round(scores, 3))
