import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
DIM = 6


def weights(rows, columns):
    return tf.Variable(rng.randn(rows, columns).astype("float32") * 0.4)


def random_expression(depth):
    if depth == 0 or rng.rand() < 0.2:
        return ("num", float(rng.rand())) if rng.rand() < 0.5 else ("var", int(rng.randint(5)))
    op = ["add", "mul", "neg"][rng.randint(3)]
    if op == "neg":
        return op, random_expression(depth - 1)
    return op, random_expression(depth - 1), random_expression(depth - 1)


names = weights(5, DIM)
unit = tf.Variable(rng.randn(DIM).astype("float32"))
W = {"add": weights(DIM, 2 * DIM), "mul": weights(DIM, 2 * DIM), "neg": weights(DIM, DIM)}


KINDS = ["num", "var", "neg", "add", "mul"]
table = tf.placeholder(tf.int32, [None, 3])
numbers = tf.placeholder(tf.float32, [None, 1])
indices = tf.placeholder(tf.int32, [None])
ends = tf.placeholder(tf.int32, [None])


def join_depth(depth, vectors):
    rows = table[ends[depth - 1]:ends[depth]]
    neg, add, mul = tf.dynamic_partition(rows[:, 1:], rows[:, 0] - 2, 3)
    inputs = [tf.gather(vectors, neg[:, 0])] + [tf.reshape(tf.gather(vectors, pair), [-1, 2 * DIM]) for pair in (add, mul)]
    new = [tf.tanh(tf.matmul(x, W[op], transpose_b=True)) for x, op in zip(inputs, KINDS[2:])]
    return depth + 1, tf.concat([vectors] + new, 0)


leaves = tf.concat([numbers * unit, tf.gather(names, indices)], 0)
_, vectors = tf.while_loop(lambda depth, _: depth < tf.size(ends), join_depth, [1, leaves])
total = tf.reduce_sum(vectors[-1])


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
    nodes = [node for level in levels for node in sorted(level, key=lambda node: KINDS.index(node[0]))]
    return nodes, np.cumsum([len(level) for level in levels]), {id(node): row for row, node in enumerate(nodes)}


def feed(expression):
    def children_of(node):
        return [] if node[0] in KINDS[:2] else node[1:]

    nodes, last, row = by_depth(expression, children_of)
    return {
        table: [([KINDS.index(node[0])] + [row[id(child)] for child in children_of(node)] + [0, 0])[:3] for node in nodes],
        numbers: np.reshape([node[1] for node in nodes if node[0] == "num"], [-1, 1]),
        indices: [node[1] for node in nodes if node[0] == "var"],
        ends: last,
    }


with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(20):
        print("%.4f" % sess.run(total, feed(random_expression(3))))
