import tensorflow as tf
import numpy as np

pts = tf.constant(np.sin(np.arange(40.0)).reshape(20, 2))
cent = tf.Variable(tf.slice(pts, [0, 0], [3, -1]))
d = tf.reduce_sum(tf.square(tf.subtract(tf.expand_dims(pts, 0), tf.expand_dims(cent, 1))), 2)
a = tf.argmin(d, 0)
means = tf.concat(
    [
        tf.reduce_mean(
            tf.gather(pts, tf.reshape(tf.where(tf.equal(a, c)), [1, -1])), reduction_indices=[1]
        )
        for c in range(3)
    ],
    0,
)
up = tf.assign(cent, means)
v = tf.Variable(0)
v2 = v
v2 += 1
U = tf.Variable(np.zeros((3, 3), dtype=np.float32))
step = tf.group(U.assign(U + 0.1 * tf.ones_like(U)))
t = tf.Variable(tf.zeros([0]), validate_shape=False)
grow = tf.assign(t, tf.concat([t, [1.0]], 0), validate_shape=False)
s = tf.Variable("hi")
bl = tf.Variable(True)
z = tf.Variable(cent.initialized_value() * 2)
q = tf.Variable(cent)
sess = tf.InteractiveSession()
sess.run(tf.global_variables_initializer())
for i in range(3):
    sess.run([up, step, grow])
print(
    cent.eval(), v2.eval(), U.eval()[0], t.eval(), s.eval(), bl.eval(), z.eval()[0], q.eval()[0], t
)
print(
    isinstance(v, tf.Variable),
    isinstance(a, tf.Tensor),
    isinstance(v, tf.Tensor),
    type(a).__name__,
    step.type,
    v.initial_value,
    v.graph is sess.graph,
)
g = tf.get_default_graph()
print(
    len(g.as_graph_def().node),
    len(sess.graph_def.node),
    g.version,
    len([n.name for n in g.as_graph_def().node]),
)
print(tf.GraphKeys.TRAINABLE_VARIABLES, a in [d, a], {a: 1}[a])
print(
    sum(np.prod(v.get_shape().as_list()) for v in [cent, U]),
    cent.shape[0] * 2,
    np.prod(cent.shape),
    tuple(cent.shape),
)
for x in [
    tf.zeros_like([1, 2]),
    tf.fill([2], "a"),
    tf.constant([1, 2]) * np.array([1.5, 2.5]),
    tf.reduce_mean([1, 2]),
    tf.range(3) / 2,
    tf.pow(2, 3),
    tf.matmul([[1]], [[2]]),
    tf.to_float(3),
    tf.constant((1.0, 2)),
    tf.constant(np.float64(2)),
    tf.ones([2]) * np.float64(2),
    np.float64(2) * tf.ones([2]),
    tf.cast(np.arange(3), tf.float32),
    tf.stack([tf.shape(d)[0], -1]),
    tf.tile([1], [tf.size(d) // 30]),
    tf.transpose(1.0),
    tf.squeeze([[1]]),
    tf.one_hot(a, depth=3)[0],
    tf.maximum(1.0, 2),
    tf.sqrt(tf.reduce_sum(pts**2, axis=1, keepdims=True))[0],
    tf.identity(v),
    tf.convert_to_tensor(v),
]:
    print(x, x.eval())
