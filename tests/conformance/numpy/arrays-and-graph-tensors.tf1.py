import numpy as np
import tensorflow as tf

data = np.arange(6, dtype=np.float32).reshape(2, 3)
constant = tf.constant(data)
variable = tf.Variable(data)
x = tf.placeholder(tf.float32, [None, 3])
scaled = data * x + np.float32(2) * x - np.ones(3, np.float32)
above = data < x
data[0, 0] = 100

with tf.Session() as sess:
    sess.run(variable.initializer)
    fetched = sess.run(variable)
    fetched += 1
    sess.run(constant)[1] = -1
    print(sess.run(constant), sess.run(variable), fetched)
    print(sess.run([scaled, above], {x: data[::-1]}))
    print(sess.run(x, {x: np.eye(3, dtype=int)[[2]]}), sess.run(x, {x: [np.zeros(3), (1, 2, np.int8(3))]}))
    total, count, flag, text = sess.run([tf.reduce_sum(constant), tf.size(constant), tf.constant(True), tf.constant(["a", "b"])])
    print(repr(total), repr(count), repr(flag), repr(text), total / count, "%.1f" % total, list(range(count)))
    print(sess.run(tf.zeros(np.array([1, 2]))), sess.run(tf.reshape(constant, [np.int64(3), -1])).T, sess.run(constant[np.int64(1)]))

print(np.prod(constant.shape), int(np.prod(constant.get_shape().as_list())), np.zeros(constant.shape).shape, np.shape(constant))
print(np.zeros(2, x.dtype.as_numpy_dtype).dtype, tf.as_dtype(data.dtype), x.dtype == np.float32, tf.constant(np.float64(1)).dtype)
print(np.sqrt(int(x.shape[1])), np.int64(2) * x.shape[1], np.ones((x.shape[1], 1)).shape)
try:
    np.mean(x)
except NotImplementedError:
    print("a symbolic tensor has no value")
