import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None, 28, 3], name="x")
shape = x.get_shape()
print(shape, repr(shape), shape[1], repr(shape[0]), shape[1:], len(shape), shape.dims)
print(shape[1] * shape[2], shape[1] // 2, 1 + shape[2], shape[0] * 2, shape[1] == 28, shape[0] == 1)
print(int(shape[-1]), list(range(shape[2])), np.prod(shape.as_list()[1:]), np.zeros(shape[1:]).shape)
print("%d wide" % shape[1], int(np.prod(shape[1:])), [d.value for d in shape], shape[1:].num_elements())
print(shape.is_compatible_with([5, 28, 3]), shape.merge_with([2, None, 3]), shape.concatenate([1]))
print(tf.TensorShape(None), tf.TensorShape([]), tf.TensorShape([3]), shape[1:] == [28, 3], bool(shape))
anything = tf.placeholder(tf.int64)
print(anything, repr(anything), anything.shape.ndims)
anything.set_shape([None, 2])
print(anything.shape, x.op.get_attr("dtype"), x.op.values(), x.value_index, x.op.outputs)
for dtype in [tf.float64, tf.uint8, tf.int32]:
    print(dtype, repr(dtype), dtype.size, dtype.min, dtype.max, dtype.is_floating, dtype.as_numpy_dtype)
print(tf.as_dtype("float"), tf.as_dtype(np.int16), tf.as_dtype(np.ones(1).dtype), tf.int32 == np.int32)
attempts = [
    lambda: tf.constant(1.5, tf.int32),
    lambda: tf.constant([[1], [2, 3]]),
    lambda: tf.constant([1, 2, 3], shape=[2]),
    lambda: tf.constant(None),
    lambda: tf.constant(x),
    lambda: tf.constant(1) * 0.5,
    lambda: tf.multiply(2, x),
    lambda: tf.reshape(x, [shape[0], 84]),
    lambda: x[0.5],
    lambda: len(x),
    lambda: list(x),
    lambda: float(x),
    lambda: np.array(x),
    lambda: tf.identity(x, name="no spaces"),
    lambda: x.graph.get_tensor_by_name("y:0"),
    lambda: x.graph.get_tensor_by_name("x"),
    lambda: x.set_shape([1, 2]),
    lambda: tf.get_variable("unshaped"),
    lambda: tf.Variable(x),
]
for attempt in attempts:
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__)
