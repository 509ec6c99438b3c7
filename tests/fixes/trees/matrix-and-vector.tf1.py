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


vectors = weights(20, DIM)
matrices = tf.Variable(rng.randn(20, DIM, DIM).astype("float32") * 0.4)
W = weights(DIM, 2 * DIM)
WM = weights(DIM, 2 * DIM)
def encode(tree):
    if isinstance(tree, int):
        return {"v": tf.expand_dims(vectors[tree], 1), "m": matrices[tree]}
    a, b = encode(tree[0]), encode(tree[1])
    v = tf.tanh(W @ tf.concat([b["m"] @ a["v"], a["m"] @ b["v"]], 0))
    return {"v": v, "m": WM @ tf.concat([a["m"], b["m"]], 0)}
trees = [random_tree(rng.randint(1, 8)) for _ in range(14)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for tree in trees:
        print("%.4f" % sess.run(encode(tree)["v"]).sum())
