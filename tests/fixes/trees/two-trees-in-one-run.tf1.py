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
def encode(tree):
    if isinstance(tree, int):
        return tf.gather(words, [tree])
    left = encode(tree[0])
    right = encode(tree[1])
    return tf.tanh(tf.matmul(tf.concat([left, right], 1), join))
def evaluate(sess, trees):
    return np.mean([sess.run(tf.reduce_sum(encode(a) * encode(b))) for a, b in zip(trees, trees[1:])])
trees = [random_tree(rng.randint(1, 8)) for _ in range(14)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(2):
        print("%.4f" % evaluate(sess, trees))
    print(sess.run(encode(3)))
