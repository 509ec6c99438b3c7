import numpy as np
import tensorflow as tf

x = tf.constant([[1.0, -2.0, 3.0], [0.5, 4.0, -1.5]])
n = tf.range(3)
v = tf.Variable([1.0, 2.0, 3.0], name="v")
print(repr(tf.constant(0.5)), repr(tf.constant("a")), tf.constant("a"), repr(x), repr(n > 0))
print(tf.multiply(2, x), tf.maximum(0, x), n / 2, x.shape[0], x.shape, repr(x.shape), x.ndim)
print(tf.constant([np.ones(2), np.zeros(2)]).dtype, tf.constant(n, shape=[1, 3]))
print(x == 1.0, x != x, x is None, bool(n[1]), [10, 20, 30][n[2]], int(x[1, 1]), np.float32(2) * v)
print(tf.where(x > 0, x, 0), tf.boolean_mask(x, x > 0), tf.argmax(x, axis=1), tf.sort(x), x[:, ::-1])
print(tf.zeros_like(n), tf.ones([1, 2], tf.int64), tf.eye(2), tf.stack([v, v], 1), tf.norm(x, axis=0))
print(tf.nn.softmax(x, axis=0), tf.nn.moments(x, [1])[1], tf.nn.gelu(x), tf.nn.silu(v))
print(tf.nn.softmax_cross_entropy_with_logits([[1, 0, 0], [0, 1, 0]], x), tf.einsum("ij,j", x, v))
print(v.assign_sub([1, 1, 1]), v.scatter_nd_update([[0]], [5]).numpy(), v[1:], v.trainable, v.shape)
print(tf.Variable(2), tf.Variable(x), float(tf.Variable(1.5)), np.array(v), [float(e) for e in v])
with tf.name_scope("layer"):
    print(tf.Variable(lambda: tf.zeros([1]), name="w").name, {v.ref(): 1}[v.ref()])
tf.random.set_seed(3)
print(tf.random.uniform([2]), tf.random.normal([2]), tf.random.uniform([2], seed=1))
tf.random.set_seed(3)
print(tf.random.uniform([2]), tf.random_normal_initializer(seed=1)([2]).shape)
attempts = [
    lambda: x + n,
    lambda: n * 0.5,
    lambda: x @ x,
    lambda: v.assign([1.0]),
    lambda: {x: 1},
    lambda: bool(x),
    lambda: x.name,
    lambda: x[5],
    lambda: tf.debugging.assert_equal(n, 0),
]
for attempt in attempts:
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__)
