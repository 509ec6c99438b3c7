import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
words = tf.Variable(rng.randn(5, 3).astype("float32"))
join = tf.Variable(rng.randn(6, 3).astype("float32"))
trees = [((0, 1), (2, (3, 4))), 2, (4, (3, (2, (1, 0)))), (((1, 1), 0), (2, 3)), (0, 4)]


def encode(tree):
    if isinstance(tree, int):
        return tf.gather(words, [tree])
    # The two halves of a phrase.
    pair = tf.concat([encode(tree[0]), encode(tree[1])], 1)
    return tf.tanh(tf.matmul(pair, join))


with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for tree in trees * 3:
        print(sess.run(encode(tree)))
