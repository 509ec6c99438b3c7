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


def schedule(tree):
    """Adds the tree's joins, and gives its row."""
    if isinstance(tree, int):
        return tree
    pair = [schedule(child) for child in tree]
    pairs.append(pair)
    depths.append(1 + max(depths[i] for i in pair))
    return len(pairs) - 1


def run_depth(depth, table):
    rows = tf.where(tf.equal(depths_in, depth))
    pair = tf.gather_nd(pairs_in, rows)
    children = tf.gather(table, pair)
    new = join(children[:, 0], children[:, 1])
    table = tf.tensor_scatter_nd_update(table, rows, new)
    return depth + 1, table


pairs_in = tf.placeholder(tf.int32, [None, 2])
depths_in = tf.placeholder(tf.int32, [None])
blank = tf.zeros([tf.size(depths_in) - 20, 4])
_, table = tf.while_loop(
    lambda depth, _: depth <= tf.reduce_max(depths_in),
    run_depth,
    (1, tf.concat([words, blank], 0)),
)

# The first 20 rows are the words.
pairs, depths = [[0, 0]] * 20, [0] * 20
roots = [schedule(tree) for tree in trees]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    feed = {pairs_in: pairs, depths_in: depths}
    scores = sess.run(table, feed)[roots, 0]
print(np.round(scores, 3))
