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
    return tf.tanh(tf.matmul(tf.concat([encode(tree[0]), encode(tree[1])], 1), join))


def loss_of(tree, label):
    logits = tf.matmul(encode(tree), out)
    return tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=[label], logits=logits))


data = [(random_tree(rng.randint(1, 8)), int(rng.randint(3))) for _ in range(22)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for start in range(0, len(data), 4):
        batch = data[start:start + 4]
        losses = [loss_of(tree, label) for tree, label in batch]
        loss = tf.add_n(losses) / len(losses)
        train = tf.train.GradientDescentOptimizer(0.2).minimize(loss)
        print("%.4f" % sess.run([loss, train])[0])
