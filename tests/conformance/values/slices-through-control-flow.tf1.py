import numpy as np
import tensorflow as tf

start = np.arange(8, dtype="float32").reshape(4, 2)
ids = tf.constant([[1, 1], [3, 1], [0, 2]])
yes, no = tf.constant(True), tf.constant(False)


def rows(source, t):
    return tf.reduce_sum(tf.square(tf.gather(source, ids[t])))


def looped(source, turns=3):
    body = lambda t, total: (t + 1, total + rows(source, t))
    return tf.while_loop(lambda t, total: t < turns, body, (0, 0.0))[1]


def looped_twice(source):
    body = lambda t, total: (t + 1, total + looped(source, 2))
    return tf.while_loop(lambda t, total: t < 2, body, (0, 0.0))[1]


def carried(source):
    body = lambda t, total, state: (t + 1, total + rows(state, t), state * 2)
    return tf.while_loop(lambda t, *_: t < 2, body, (0, 0.0, tf.identity(source)))[1]


def branched(source, flag, other):
    return tf.cond(flag, lambda: rows(source, 0), lambda: other(source))


CASES = {
    "unrolled": lambda x: rows(x, 0) + rows(x, 1),
    "loop": looped,
    "nested loops": looped_twice,
    "loop variable": carried,
    "gather and dense": lambda x: rows(x, 0) + tf.reduce_sum(x),
    "both branches": lambda x: branched(x, no, lambda x: rows(x, 1)),
    "dense branch not taken": lambda x: branched(x, yes, tf.reduce_sum),
    "dense branch taken": lambda x: branched(x, no, tf.reduce_sum),
    "empty branch not taken": lambda x: branched(x, yes, lambda x: tf.constant(1.0)),
    "empty branch taken": lambda x: branched(x, no, lambda x: tf.constant(1.0)),
    "gather of a branch": lambda x: rows(tf.cond(yes, lambda: tf.identity(x), lambda: 2 * x), 0),
}
sources = {"ref": tf.Variable(start), "resource": tf.Variable(start, use_resource=True)}
grads = {
    (name, kind): tf.gradients(loss_of(source), source)[0]
    for name, loss_of in CASES.items()
    for kind, source in sources.items()
    if (name, kind) != ("nested loops", "resource")  # TensorFlow fails to run that one.
}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for (name, kind), grad in grads.items():
        value = sess.run(grad)
        if isinstance(grad, tf.IndexedSlices):
            pairs = sorted(zip(value.indices.tolist(), value.values[:, 1].tolist()))
            print(name, kind, type(value).__name__, pairs, value.dense_shape)
        else:
            print(name, kind, value[:, 1])
