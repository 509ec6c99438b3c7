import numpy as np
import tensorflow as tf

t = tf.constant([[1.0, 2.0], [3.0, 4.0]])
v = tf.Variable([0.5, 1.5])
array = t.numpy()
array[0, 0] = 9
print(t, array, np.array(v), np.asarray(t, np.int32))
print(np.add(t, 1), np.mean(t), np.sum(v), np.argmax(t, 1), np.dot(t, v), np.exp(v), np.allclose(v, [0.5, 1.5]))
print(array * t, array @ t, np.float32(2) * v, array[0] > v)
losses = [tf.reduce_sum(t * step) for step in range(3)]
print(np.mean(losses), np.array(losses), np.stack([t, t]).shape, np.concatenate([v, t[0]]), np.array([v, v]))
print(array[tf.constant(1)], array[tf.constant([1, 0])], array[t > 2], np.arange(tf.constant(3)), np.zeros(tf.shape(t)))
array[1] = v
array[0, 1] = losses[1]
print(array, np.reshape(t, -1), np.transpose(t), np.squeeze(t[:1]), np.clip(t, 2, 3), np.round(v), np.linalg.norm(t))
source = np.ones(2, np.float32)
v.assign(source)
converted = tf.convert_to_tensor(source[::-1])
source[0] = 5
print(v.numpy(), converted.numpy(), np.testing.assert_allclose(v, converted))
