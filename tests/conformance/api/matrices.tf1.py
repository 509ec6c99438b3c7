import numpy as np
import tensorflow as tf

graph = tf.get_default_graph()
sess = tf.Session()
grid = np.sin(np.arange(6.0) + 1).reshape(2, 3).astype(np.float32)
x = tf.constant(grid, name="x")
p = tf.placeholder(tf.float32, [None, 3], name="p")
n = tf.constant([2, 0, 1], name="n")
v = tf.Variable(grid + 2, name="v")
cube = tf.constant(np.stack([grid, -grid]), name="cube")
square = tf.constant([[4.0, 1.0], [1.0, 3.0]], name="square")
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


show([tf.matmul(p, v, transpose_b=True), tf.matmul(x, x, adjoint_a=True), tf.matmul(grid, grid.T)])
show([tf.matmul(cube, cube, transpose_b=True), tf.linalg.matvec(p, [1.0, 2.0, 3.0])])
show([tf.eye(2), tf.eye(2, batch_shape=[2], dtype=tf.int32), tf.eye(n[0]), tf.diag(n), tf.matrix_diag(x)])
show([tf.trace(square), tf.diag_part(square), tf.matrix_diag_part(square), tf.matrix_band_part(square, 0, -1)])
show([tf.matrix_inverse(square), tf.matrix_determinant(square), tf.cholesky(square), tf.matrix_solve(square, x)])
show([tf.norm(p), tf.norm(v, axis=1), tf.norm(x, 1), tf.norm(x, np.inf, 0, True), tf.norm(x, 3), tf.norm(x, "fro", (0, 1))])
show([tf.tensordot(cube, grid.T, 1), tf.tensordot(x, v, [[0], [0]]), tf.tensordot(x, x, 2), tf.tensordot(x, x, 0)])
show([tf.tensordot(p, grid.T, 1), tf.tensordot(x, p, [1, 1])])
show([tf.einsum("ij,kj->ik", p, v), tf.einsum("bij->bji", cube), tf.einsum("ij,jk", square, x)])
