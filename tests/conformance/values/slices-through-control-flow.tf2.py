import numpy as np
import tensorflow as tf

table = tf.Variable(np.arange(8, dtype="float32").reshape(4, 2))
ids = tf.constant([[1, 1], [3, 1], [0, 2]])
yes, no = tf.constant(True), tf.constant(False)


def rows(source, t):
    return tf.reduce_sum(tf.square(tf.gather(source, ids[t])))


def unrolled(source):
    return rows(source, 0) + rows(source, 1) + rows(source, 2)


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


def whole(source):
    return tf.reduce_sum(source)


called = tf.function(lambda source: rows(source, 0) + rows(source, 1))
CASES = {
    "unrolled": unrolled,
    "loop": looped,
    "nested loops": looped_twice,
    "loop variable": carried,
    "loop and gather": lambda x: looped(x) + rows(x, 0),
    "gather and dense": lambda x: rows(x, 0) + whole(x),
    "both branches": lambda x: branched(x, no, lambda x: rows(x, 1)),
    "dense branch not taken": lambda x: branched(x, yes, whole),
    "dense branch taken": lambda x: branched(x, no, whole),
    "empty branch not taken": lambda x: branched(x, yes, lambda x: tf.constant(1.0)),
    "empty branch taken": lambda x: branched(x, no, lambda x: tf.constant(1.0)),
    "gather of a branch": lambda x: rows(tf.cond(yes, lambda: tf.identity(x), lambda: 2 * x), 0),
    "call": called,
    "call with a loop": tf.function(looped),
    "call with a branch": tf.function(lambda x: branched(x, no, whole)),
    "call with an empty branch": tf.function(lambda x: branched(x, no, lambda x: tf.constant(1.0))),
    "gather of a call": lambda x: rows(tf.function(lambda x: tf.identity(x))(x), 0),
    "map_fn": lambda x: tf.reduce_sum(tf.map_fn(lambda t: rows(x, t), tf.range(2), fn_output_signature=tf.float32)),
}


def gradient(loss_of, source):
    with tf.GradientTape() as tape:
        tape.watch(source)
        loss = loss_of(source)
    return tape.gradient(loss, source)


def show(grad):
    if not isinstance(grad, tf.IndexedSlices):
        return None if grad is None else grad.numpy()[:, 1].tolist()
    pairs = sorted(zip(grad.indices.numpy().tolist(), grad.values.numpy()[:, 1].tolist()))
    return pairs, grad.dense_shape.numpy().tolist()


for name, loss_of in CASES.items():
    for kind, source in ("variable", table), ("tensor", tf.identity(table)):
        print(name, kind, "eager", show(gradient(loss_of, source)))
        print(name, kind, "traced", show(tf.function(lambda x: gradient(loss_of, x))(source)))
