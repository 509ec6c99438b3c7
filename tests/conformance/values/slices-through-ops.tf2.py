import numpy as np
import tensorflow as tf

table = tf.Variable(np.arange(8, dtype="float32").reshape(4, 2))
other = tf.ones((4, 2))
ids = [1, 3, 1]
CASES = {
    "identity": lambda: tf.gather(tf.identity(table), ids),
    "negative": lambda: tf.gather(-table, ids),
    "cast": lambda: tf.gather(tf.cast(table, tf.float64), ids),
    "plus a scalar": lambda: tf.gather(table + 1.0, ids),
    "plus a matrix": lambda: tf.gather(other + table, ids),
    "plus a row": lambda: tf.gather(table + other[0], ids),
    "broadcast": lambda: tf.gather(table + tf.ones((4, 4, 2)), ids),
    "minus": lambda: tf.gather(table - other, ids),
    "subtracted": lambda: tf.gather(other - table, ids),
    "add_n": lambda: tf.gather(tf.add_n([table, other, table]), ids),
    "bias_add": lambda: tf.gather(tf.nn.bias_add(table, other[0]), ids),
    "times": lambda: tf.gather(table * 2, ids),
    "reshape": lambda: tf.gather(tf.reshape(table, (4, 2)), ids),
    "row of padding": lambda: tf.gather(tf.concat([other[:1], table], 0), [0, 2, 4, 2]),
    "more columns": lambda: tf.gather(tf.concat([other, table], -1), ids),
    "gather of a gather": lambda: tf.gather(tf.gather(table, ids), [0, 0, 2]),
    "columns": lambda: tf.gather(table, [1, 1], axis=1),
    "one row": lambda: tf.gather(table, 2),
    "subscript": lambda: table[2],
    "gather_nd of rows": lambda: tf.gather_nd(table, [[1], [1]]),
    "gather_nd of elements": lambda: tf.gather_nd(table, [[1, 0], [1, 0]]),
    "boolean_mask": lambda: tf.boolean_mask(table, [True, False, True, False]),
    "embedding_lookup": lambda: tf.nn.embedding_lookup(table, [[1, 1], [0, 1]], max_norm=20.0),
    "two index types": lambda: tf.gather(table, ids) * tf.gather(table, np.array([0, 0, 2], "int64")),
}


def gradient(make):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(make()))
    return tape.gradient(loss, table)


def show(grad):
    if not isinstance(grad, tf.IndexedSlices):
        return grad.numpy()[:, 1]
    order = np.lexsort((grad.values.numpy()[:, 1], grad.indices.numpy()))
    return grad.indices.numpy()[order], grad.indices.dtype.name, grad.values.numpy()[order, 1], grad.shape


for name, make in CASES.items():
    print(name, "eager", *show(gradient(make)))
    print(name, "traced", *show(tf.function(lambda: gradient(make))()))
    print(name, "called", *show(gradient(tf.function(lambda: make()))))
