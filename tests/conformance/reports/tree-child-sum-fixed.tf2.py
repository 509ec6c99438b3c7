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


def cell(x, h_sum, kept):
    i, o, u = tf.split(x[:, :3 * DIM] + h_sum @ U, 3, 1)
    c = tf.sigmoid(i) * tf.tanh(u) + kept
    return tf.sigmoid(o) * tf.tanh(c), c


def encode(words, parents, ends):
    inputs = tf.gather(E, words) @ W
    zeros = tf.zeros([ends[0], DIM])
    h, c = cell(inputs[:ends[0]], zeros, zeros)

    def join_depth(depth, h, c):
        start, end = ends[depth - 1], ends[depth]
        places = tf.where(parents[:start] < end, parents[:start] - start, -1)
        forget = tf.sigmoid(tf.gather(inputs, parents[:start])[:, 3 * DIM:] + h @ Uf)
        sums = [tf.math.unsorted_segment_sum(part, places, end - start) for part in (h, forget * c)]
        new_h, new_c = cell(inputs[start:end], *sums)
        return depth + 1, tf.concat([h, new_h], 0), tf.concat([c, new_c], 0)

    shapes = [tf.TensorShape(shape) for shape in ([], [None, DIM], [None, DIM])]
    _, h, _ = tf.while_loop(lambda depth, h, c: depth < tf.size(ends), join_depth, [1, h, c], shapes)
    return h[-1]


def by_depth(tree, children_of):
    """The nodes, the lowest first; where each depth ends; and the row of each node."""
    levels = []

    def visit(node):
        depth = 1 + max([visit(child) for child in children_of(node)], default=-1)
        if depth == len(levels):
            levels.append([])
        levels[depth].append(node)
        return depth

    visit(tree)
    nodes = [node for level in levels for node in level]
    return nodes, np.cumsum([len(level) for level in levels]), {id(node): row for row, node in enumerate(nodes)}


def schedule(tree):
    nodes, ends, row = by_depth(tree, lambda node: node["children"])
    parents = [0] * len(nodes)
    for node in nodes:
        for child in node["children"]:
            parents[row[id(child)]] = row[id(node)]
    return [node["word"] for node in nodes], parents, ends.tolist()


@tf.function(input_signature=[tf.TensorSpec([None], tf.int32)] * 3 + [tf.TensorSpec([])])
def step(words, parents, ends, target):
    with tf.GradientTape() as tape:
        loss = tf.square(tf.reduce_sum(encode(words, parents, ends)) - target)
    for variable, gradient in zip(variables, tape.gradient(loss, variables)):
        if gradient is not None:
            variable.assign_sub(0.05 * tf.convert_to_tensor(gradient))
    return loss


for _ in range(10):
    print("%.4f" % step(*schedule(random_tree(2)), float(rng.rand())).numpy())
