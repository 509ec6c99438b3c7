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


a = tf.Variable(v * 2 + 1, name="a")
b = tf.get_variable("b", initializer=lambda: tf.ones([2]))
with tf.variable_scope("outer", initializer=tf.ones_initializer(), dtype=tf.float64) as outer:
    c = tf.get_variable("c", [2])
    with tf.variable_scope(None, "inner"):
        d = tf.get_variable("d", (), tf.int32, tf.zeros_initializer)
    with tf.variable_scope(None, "inner") as inner:
        print(inner.name, inner.original_name_scope, tf.get_variable_scope().reuse)
with tf.variable_scope(outer, reuse=True):
    again = tf.get_variable("c") + 1
r = tf.Variable([1.0, 2.0], name="r", use_resource=True)
sess.run(tf.global_variables_initializer())
show([a, b, c, d, again, r])
show([r + 1, x[0, 0] * r, r.read_value(), r[0], tf.gather(r, [1]), tf.square(r)])
show([r.assign([3, 4]), tf.assign_add(r, [1, 1]), tf.scatter_update(r, [0], [7]), r[1].assign(5) * 2])
show([v.read_value(), v.value(), v.assign_sub(x), v[0].assign([1, 2, 3]), tf.scatter_mul(b, [0], [3.0])])
show([tf.is_variable_initialized(v), tf.report_uninitialized_variables()])
average = tf.train.ExponentialMovingAverage(0.9)
with tf.control_dependencies([average.apply([b])]):
    after = tf.identity(b)
sess.run(average.average(b).initializer)
show([after, average.average(b)])
with tf.device("/cpu:0"):
    placed = tf.Variable(1.0, name="placed")
print(placed.device, placed.assign(2.0), tf.group(placed.initializer, v.initializer).name)
summaries = [tf.summary.scalar("my loss", x[0, 0]), tf.summary.histogram("v", v), tf.summary.merge_all()]
linear = tf.make_template("linear", lambda t: t * tf.get_variable("w", initializer=2.0))
first, second = linear(x), linear(p)
sess.run(tf.global_variables_initializer())
show([first, second])
print([each.name for each in tf.global_variables()], r, r.dtype, v.dtype)
