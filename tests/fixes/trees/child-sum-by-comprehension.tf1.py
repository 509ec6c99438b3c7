import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
DIM = 6


def weights(rows, columns):
    return tf.Variable(rng.randn(rows, columns).astype("float32") * 0.4)


def random_tree(depth):
    count = 0 if depth == 0 else rng.randint(0, 4)
    return {"word": int(rng.randint(20)), "children": [random_tree(depth - 1) for _ in range(count)]}


E = weights(20, DIM)
W = weights(DIM, 4 * DIM)
U = weights(DIM, 3 * DIM)
Uf = weights(DIM, DIM)


def encode(node):
    x = tf.matmul(tf.gather(E, [node["word"]]), W)
    states = [encode(child) for child in node["children"]]
    if states:
        h_sum = tf.add_n([h for h, c in states])
        kept = tf.add_n([tf.sigmoid(x[:, 3 * DIM:] + tf.matmul(h, Uf)) * c for h, c in states])
    else:
        h_sum = kept = tf.zeros([1, DIM])
    i, o, u = tf.split(x[:, :3 * DIM] + tf.matmul(h_sum, U), 3, 1)
    c = tf.sigmoid(i) * tf.tanh(u) + kept
    return tf.sigmoid(o) * tf.tanh(c), c


trees = [random_tree(3) for _ in range(14)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for tree in trees:
        h, c = encode(tree)
        print("%.4f" % sess.run(h).sum())
