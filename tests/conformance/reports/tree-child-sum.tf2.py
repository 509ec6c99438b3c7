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
variables = [E, W, U, Uf]


def encode(node):
    x = tf.matmul(tf.gather(E, [node["word"]]), W)  # bloat
    h_sum = tf.zeros([1, DIM])
    kept = tf.zeros([1, DIM])
    for child in node["children"]:
        h, c = encode(child)  # bloat
        h_sum += h
        kept += tf.sigmoid(x[:, 3 * DIM:] + h @ Uf) * c  # bloat
    i, o, u = tf.split(x[:, :3 * DIM] + h_sum @ U, 3, 1)  # bloat
    c = tf.sigmoid(i) * tf.tanh(u) + kept
    return tf.sigmoid(o) * tf.tanh(c), c


@tf.function
def step(tree, target):
    with tf.GradientTape() as tape:
        loss = tf.square(tf.reduce_sum(encode(tree)[0]) - target)
    for variable, gradient in zip(variables, tape.gradient(loss, variables)):
        if gradient is not None:
            variable.assign_sub(0.05 * tf.convert_to_tensor(gradient))
    return loss


for _ in range(10):
    print("%.4f" % step(random_tree(2), float(rng.rand())).numpy())  # bloat
