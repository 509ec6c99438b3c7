import numpy as np
import tensorflow as tf

graph = tf.get_default_graph()
sess = tf.Session()
grid = np.sin(np.arange(6.0) + 1).reshape(2, 3).astype(np.float32)
x = tf.constant(grid, name="x")
p = tf.placeholder(tf.float32, [None, 3], name="p")
n = tf.constant([2, 0, 1], name="n")
v = tf.Variable(grid + 2, name="v")
sess.run(v.initializer)
shown = len(graph.get_operations())


def show(result):
    """Prints the nodes made since the last call, and then the result."""
    global shown
    nodes = graph.get_operations()
    for node in sorted(nodes[shown:], key=lambda node: node.name):
        print(node.name, node.type, len(node.inputs), len(node.control_inputs))
    shown = len(nodes)
    for tensor in result if isinstance(result, (list, tuple)) else [result]:
        print("=", tensor.shape, tensor.dtype.name, np.ravel(sess.run(tensor, {p: grid * 2}))[:6])


show([tf.math.xdivy(x, v), tf.math.multiply_no_nan(x, 0), tf.invert_permutation(n), tf.shape_n([x, p])[1]])
show([tf.dynamic_stitch([[0, 2], [1]], [[5, 6], [7]]), tf.broadcast_dynamic_shape([1, 3], [2, 1])])
show([tf.confusion_matrix(n, [0, 0, 1], 3), tf.nn.zero_fraction(n)])
show(tf.math.confusion_matrix(tf.argmax(p, 1), [0, 2]))
with tf.control_dependencies([tf.assert_less(p, 5.0), tf.assert_equal(n, n), tf.assert_equal(n, [2, 0, 1])]):
    checked = tf.identity(p)
show(checked)
show([tf.random_crop(x, [1, 2], seed=1), tf.image.random_flip_left_right(x[..., None], seed=2)])
show(tf.image.random_flip_up_down(x[None, ..., None], seed=3))
