import tensorflow as tf

rows = tf.ragged.constant([[3.0, 1.0, 4.0], [], [5.0, 9.0], [2.0]])
deep = tf.ragged.constant([[[1, 2], [3]], [], [[4], [], [5, 6, 7]]])
print(rows + 1, 2 * rows - rows, rows * [[1.0], [2.0], [3.0], [4.0]], tf.maximum(rows, 3.0), rows > 2)
print(tf.reduce_sum(rows, 1), tf.reduce_max(rows, 0), tf.reduce_mean(rows), tf.reduce_mean(rows, axis=1))
print(tf.reduce_sum(deep, 0), tf.reduce_sum(deep, 1), tf.reduce_prod(deep, -1), tf.reduce_sum(deep, [1, 2]))
print(rows[2], rows[1:], rows[:, :2], rows[::-1, ::-1], rows[-1, 0], deep[2, 2], deep[..., :1], rows[:, None])
print(tf.concat([rows, rows], 0), tf.concat([rows, tf.ones([4, 1])], 1), tf.stack([rows, rows]), tf.tile(rows, [1, 2]))
print(tf.gather(rows, [2, 0, 2]), tf.gather([10, 20, 30, 40, 50, 60, 70, 80], deep), tf.where(rows > 3, rows, 0.0))
print(deep.to_tensor(-1), deep.bounding_shape(), deep.shape, deep.merge_dims(1, 2), rows.to_tensor(shape=[None, 2]))
print(tf.ragged.boolean_mask(rows, rows > 2), tf.cast(rows, tf.int32), tf.size(deep), tf.nn.softmax(rows))
print(tf.ragged.constant([list(range(n, 4 * n)) for n in range(8)]))
print(tf.ragged.constant([[0.1, 1e-8], [1 / 3]]), tf.ragged.constant([[1, 2], [3, 4]]), repr(tf.type_spec_from_value(deep)))

weights = tf.Variable([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
with tf.GradientTape() as tape:
    loss = tf.reduce_sum(tf.reduce_mean(tf.gather(weights, tf.ragged.constant([[0, 2], [2]])), 1) ** 2)
print(tf.convert_to_tensor(tape.gradient(loss, weights)))


@tf.function
def doubled(x):
    print("tracing", x.shape)
    return x.with_values(x.values * 2)


print(doubled(rows), doubled(rows[:, :1]), doubled(rows[:2]))
print(list(tf.data.Dataset.from_tensor_slices(rows).batch(3)))
