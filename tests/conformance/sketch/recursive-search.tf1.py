import replay
import tensorflow as tf


def retrieve(tree, bound, node):
    if tree.is_leaf(node):
        return node
    if bound <= tree.left_sum(node):
        return retrieve(tree, bound, 2 * node + 1)
    return retrieve(tree, bound - tree.left_sum(node), 2 * node + 2)


priorities = tf.placeholder(tf.float32, [None])
sess = tf.Session()
for step in range(100000):
    leaf = retrieve(replay.tree, replay.draw(), 0)
    sess.run(tf.reduce_max(priorities), {priorities: replay.batch(leaf)})  # bloat
