import numpy as np
import tensorflow as tf

graph = tf.get_default_graph()
sess = tf.Session()
grid = np.sin(np.arange(6.0) + 1).reshape(2, 3).astype(np.float32)
x = tf.constant(grid, name="x")
p = tf.placeholder(tf.float32, [None, 3], name="p")
n = tf.constant([2, 0, 1], name="n")
v = tf.Variable(grid + 2, name="v")
hot = np.float32([[1, 0, 0], [0, 0, 1]])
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


show(tf.losses.mean_squared_error(hot, p))
show(tf.losses.absolute_difference(hot, x, weights=2.0, reduction=tf.losses.Reduction.SUM))
show(tf.losses.huber_loss(hot, x, reduction=tf.losses.Reduction.MEAN))
show(tf.losses.log_loss(hot, v / 4, reduction=tf.losses.Reduction.SUM_OVER_BATCH_SIZE))
show(tf.losses.hinge_loss(hot, x, weights=[[1.0], [0.0]]))
show(tf.losses.softmax_cross_entropy(hot, p, label_smoothing=0.1))
show(tf.losses.sigmoid_cross_entropy(hot, x))
show(tf.losses.sparse_softmax_cross_entropy([0, 2], p))
show(tf.losses.get_total_loss())
accuracy, update = tf.metrics.accuracy([0, 2], tf.argmax(p, 1))
mean, add = tf.metrics.mean(x)
sess.run(tf.local_variables_initializer())
show([update, accuracy, add, mean])
