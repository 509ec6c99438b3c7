import tensorflow as tf

table = tf.Variable([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
rows = tf.IndexedSlices(tf.constant([[2.0, 8.0], [4.0, 0.5]]), tf.constant([2, 0]))
for name in ["add", "mul", "max", "div", "sub", "min", "update"]:
    getattr(table, "scatter_" + name)(rows)
    print(name, table.numpy().tolist())


@tf.function
def bump(index):
    table.scatter_add(tf.IndexedSlices([[1.0, 1.0]], [index]))


bump(tf.constant(1))
print(table.numpy().tolist(), table.shape.with_rank_at_least(1), tf.config.list_logical_devices("CPU"))
try:
    table.shape.with_rank_at_most(1)
except ValueError as error:
    print(error)
