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


show([v + 1, 1 + v, x * v, v * v, -v, abs(v), v > 2, 2 > v, v ** 2, v / 2, 2 / v])
show([n / 2, n // 2, 7 // (n + 1), n % 2, (n > 0) & (n < 2), (n > 0) | False, ~(n > 0), (n > 0) ^ True])
show([x @ tf.transpose(x), grid.T @ x, v @ grid.T])
show([tf.add(v, 1), tf.add(1.0, v), tf.subtract(v, x, name="gap"), tf.multiply(2.0, v), tf.pow(v, 2)])
show([tf.divide(n, 2), tf.divide(1, v), tf.divide(x, v, name="ratio"), tf.truediv(n, n + 1)])
show([tf.div(n, 2), tf.div(x, 2), tf.floordiv(n, 2), tf.mod(n, 2), tf.realdiv(x, v), tf.div_no_nan(x, 0)])
show([tf.truncatediv(-n, 2), tf.truncatemod(-n, 2), tf.scalar_mul(2, x), tf.squared_difference(x, 1)])
show([tf.sign(-2.0), tf.round(n), tf.round(2.5), tf.rint(x), tf.abs(-3), tf.sigmoid(0.0), tf.log_sigmoid(x)])
show([tf.tan(x), tf.asin(x), tf.acos(x), tf.atan(x), tf.atan2(x, v), tf.sinh(x), tf.cosh(x), tf.erf(x)])
show([tf.log1p(v), tf.expm1(x), tf.lgamma(v), tf.is_nan(tf.log(x)), tf.is_finite(x), tf.is_inf(1 / (x * 0))])
show([tf.equal(n, 1), tf.not_equal(n, 1), tf.less_equal(n, 1), tf.logical_xor(n > 0, n > 1)])
show([tf.maximum(x, 0), tf.minimum(0.0, x), tf.cast(v, tf.float32), tf.cast([1.5], tf.int32), tf.to_int64(n)])
show([tf.reduce_sum(p), tf.reduce_mean(v, 0), tf.reduce_max(x, [0, 1], keepdims=True), tf.reduce_min([1, 2])])
show([tf.reduce_sum(tf.reduce_sum(x)), tf.reduce_prod(p, reduction_indices=1, keep_dims=True)])
show([tf.reduce_all(x > 0), tf.reduce_any(x > 0, axis=-1), tf.count_nonzero(n), tf.reduce_logsumexp(p, 1)])
show([tf.math.reduce_std(p), tf.math.reduce_variance(v, 0), tf.reduce_sum(grid)])
show([tf.argmax(p, 1), tf.argmin(x), tf.argmax(x, dimension=1, output_type=tf.int32), tf.arg_max(x, 0)])
show([tf.cumsum(n), tf.cumprod(v, 1, exclusive=True, reverse=True), tf.add_n([v, x, v]), tf.add_n([v], "one")])
show([tf.segment_sum(n, [0, 0, 1]), tf.unsorted_segment_sum(n, [1, 0, 1], 2)])
show([tf.clip_by_value(v, 1.5, 2.5), tf.clip_by_norm(p, 1.0), tf.global_norm([x, v])])
show(tf.clip_by_global_norm([x, v], 2.0)[0])
show([tf.constant("a") + "b", tf.string_join(["a", tf.as_string(n[0])], "-")])
