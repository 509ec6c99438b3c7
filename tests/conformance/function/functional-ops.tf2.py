import tensorflow as tf

def run(x):
    return (tf.map_fn(lambda row: tf.reduce_sum(row * row), x),
            tf.scan(lambda a, row: a + row, x, reverse=True),
            tf.foldl(lambda a, row: 2 * a + row, x),
            tf.foldr(lambda a, row: 2 * a + row, x, initializer=tf.zeros([2])),
            tf.map_fn(lambda row: (row[0] > 2, row + 1), x, fn_output_signature=(tf.bool, tf.float32))[0])

x = tf.constant([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
for results in run(x), tf.function(run)(x), tf.function(run, input_signature=[tf.TensorSpec([None, 2])])(x):
    print([r.numpy().tolist() for r in results])

array = tf.TensorArray(tf.float32, size=0, dynamic_size=True, clear_after_read=False)
for i in range(3):
    array = array.write(i, x[i])
print(array.read(1).numpy(), array.size().numpy(), array.stack().shape, array.concat().numpy())
