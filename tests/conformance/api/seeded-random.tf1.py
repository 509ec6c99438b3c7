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
    for node in nodes[shown:]:
        inputs = [t.op.name.split("/")[-1] for t in node.inputs]
        print(node.name, node.type, *inputs, *["^" + c.name for c in node.control_inputs])
    shown = len(nodes)
    for tensor in result if isinstance(result, (list, tuple)) else [result]:
        print("=", tensor.shape, tensor.dtype.name, np.ravel(sess.run(tensor, {p: grid * 2}))[:6])


show([tf.random_uniform([3], seed=1), tf.random_normal((2,), 1, 2, seed=2), tf.truncated_normal(x.shape, seed=3)])
tf.set_random_seed(7)
show([tf.random_uniform([2], maxval=5), tf.random_uniform([], -1, 1), tf.random_uniform([4], 0, 9, tf.int32)])
show([tf.random.normal(tf.shape(p)), tf.random_shuffle(n), tf.nn.dropout(p, rate=0.5)])
show([tf.shape(tf.multinomial(x, 2)), tf.shape(tf.random.categorical(x, 1))])
show([tf.glorot_uniform_initializer()([3, 2]), tf.glorot_normal_initializer()([2]), tf.initializers.he_normal()([2, 2])])
show([tf.random_uniform_initializer(-1, 1)([2]), tf.truncated_normal_initializer(stddev=0.1)([2], tf.float64)])
show([tf.variance_scaling_initializer(2.0, "fan_out", "uniform")([1, 1, 2, 2]), tf.constant_initializer([1, 2])([3])])
