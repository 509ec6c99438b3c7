# Axes that are NumPy's integers or out of range, unsigned types, and lists with nothing in them.
import numpy as np
import tensorflow as tf

square = tf.ones([2, 2])
print(tf.nn.softmax(square, np.int64(0)).numpy())
print(tf.squeeze(tf.ones([1, 2]), np.int64(0)).numpy())
print(tf.tensordot(square, square, np.int64(1)).numpy())
print(tf.repeat(3, 2, 0).numpy(), tf.math.polyval([], 1.0).numpy())

largest = tf.constant(np.uint64(2**64 - 1))
print(int(largest), repr(largest))
print(tf.truediv(tf.constant(1, tf.uint32), tf.constant(2, tf.uint32)))

print({(1, 2): "found"}[tf.TensorShape([1, 2])])
print(tf.TensorSpec([1]).is_compatible_with(np.ones(1, np.float32)))
print(tf.data.Dataset.range(1).get_single_element())

for attempt in (
    lambda: tf.repeat(square, 2, 5),
    lambda: tf.tensordot(square, square, [[5], [0]]),
    lambda: tf.data.Dataset.range(0).get_single_element(),
    lambda: tf.data.Dataset.range(2).get_single_element(),
):
    try:
        attempt()
    except (ValueError, IndexError, tf.errors.InvalidArgumentError):
        print("refused")
