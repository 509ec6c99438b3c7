import tensorflow as tf

@tf.function
def reorder(x):
    array = tf.TensorArray(x.dtype, size=tf.shape(x)[0], element_shape=[2]).unstack(x)
    scattered = tf.TensorArray(x.dtype, size=3).scatter([2, 0, 1], x)
    return array.gather([1, 0]), scattered.stack(), array.concat(), array.size(), array.read(2)

@tf.function
def evens(n):
    found = tf.TensorArray(tf.int32, size=0, dynamic_size=True)
    for i in tf.range(n):
        if i % 2 == 0:
            found = found.write(found.size(), i)
    return found.stack()

@tf.function
def explicit(x):
    body = lambda i, array: (i + 1, array.write(i, x * tf.cast(i, x.dtype)))
    return tf.while_loop(lambda i, _: i < 3, body, (0, tf.TensorArray(x.dtype, 3)))[1].stack()

x = tf.constant([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])
print([t.numpy().tolist() for t in reorder(x)], evens(tf.constant(7)).numpy(), explicit(x[0]).numpy().tolist())
print(explicit.get_concrete_function(x[0]).structured_outputs.shape)
