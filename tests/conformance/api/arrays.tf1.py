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


show([tf.shape(x), tf.shape(p), tf.shape(v, out_type=tf.int64), tf.size(p), tf.size(x), tf.rank(p)])
show([tf.zeros([]), tf.zeros(3), tf.ones((2, 2), tf.bool), tf.zeros(x.shape), tf.ones([tf.shape(p)[0], 2])])
show([tf.zeros(tf.shape(p)), tf.zeros([x.shape[0], 600]), tf.zeros(np.array([2, 1])), tf.zeros([2], tf.string)])
show([tf.zeros_like(p), tf.ones_like(p), tf.zeros_like(v), tf.ones_like(x), tf.zeros_like(p, tf.int32)])
show([tf.constant([1, 2], shape=[2, 2]), tf.constant(7, tf.int64, [2]), tf.constant([]), tf.constant([[True]])])
show([tf.range(3.0), tf.range(1, n[0] + 2), tf.range(3, dtype=tf.float32), tf.range(5, 0, -2), tf.fill((2,), 0.5)])
show(tf.linspace(0.0, 1.0, 5))
show(tf.meshgrid([1, 2], n))
show([tf.one_hot(n, 3), tf.one_hot([0, 1], 2, 5, -1, axis=0), tf.one_hot(n, 3, dtype=tf.int32)])
show([tf.sequence_mask(tf.argmax(p, 1)), tf.sequence_mask([1, 2], 3, tf.float32)])
show([tf.reshape(p, [-1, 1, 3]), tf.reshape(x, [x.shape[1], -1]), tf.reshape(p, [tf.shape(p)[0], -1])])
show([tf.reshape(n[:1], []), tf.reshape(x, x.shape), tf.expand_dims(v, -1), tf.squeeze(x[:1], 0)])
show([tf.transpose(p), tf.transpose(v, [1, 0]), tf.transpose(grid), tf.matrix_transpose(x)])
show([tf.concat([x, grid, v], 0), tf.concat([x], 1), tf.concat([[1], n], axis=0), tf.tile(n, [2])])
show([tf.stack([v, x]), tf.stack([1, n[0]]), tf.stack([n, n], 1), tf.stack([[1, 2], [3, 4]], axis=1)])
show([tf.convert_to_tensor([[n[0], 1], [2, 3]]), tf.convert_to_tensor(x.shape), tf.identity([1.0, 2])])
show(tf.unstack(p, axis=1) + tf.split(v, 3, 1) + tf.split(n, [1, -1]))
show([p[0], p[:, 1], p[-1, ::2], p[None], p[..., None], v[1:, :2], x[n[1]], x[n[1] : n[2]], x[np.int64(1)]])
show([n[tf.argmax(n)], x[x > 0], x[: x.shape[0] - 1], tf.strided_slice(n, [0], [2]), tf.slice(p, [0, 1], [-1, 1])])
show([tf.boolean_mask(p, [True, False]), tf.boolean_mask(x, n > 0, axis=1)])
show([tf.where(x > 0), tf.where(x > 0, x, v), tf.where_v2(x > 0, x, 0.0), tf.where([True, False], x, -x)])
show([tf.gather(v, 1), tf.gather(p, n, axis=1), tf.gather_nd(p, [[1, 2]]), tf.gather(x, [[0], [2]], batch_dims=1)])
show([tf.pad(p, [[0, 0], [1, 0]]), tf.pad(n, [[1, 1]], constant_values=9), tf.pad(n, [[1, 1]], "reflect")])
show([tf.reverse(p, [1]), tf.broadcast_to(n, [2, 3]), tf.stop_gradient(v), tf.check_numerics(x, "bad")])
show([tf.scatter_nd([[1]], [5], [3]), tf.tensor_scatter_nd_update(n, [[0]], [9]), tf.unique([1, 1, 3]).idx])
show([tf.sort(n), tf.argsort(x, direction="DESCENDING"), tf.sort(x, axis=0), tf.nn.top_k(p, 2).indices])
show(tf.tuple([x, n]) + tf.identity_n([x, n]))
show([tf.repeat(n, 2), tf.repeat(p, 2, axis=1)])
