import tensorflow as tf

print(tf.random.stateless_uniform([3], [1, -2]).numpy(), tf.random.stateless_uniform([3], [1, 2], -5, 50, tf.int64).numpy())
print(tf.random.stateless_normal([3], [7, 0], dtype=tf.float64).numpy(), tf.random.stateless_truncated_normal([5], [7, 0], 1.0, 2.0).numpy())
print(tf.random.stateless_categorical([[0.0, 1.0, 2.0]], 8, [3, 4]).numpy(), tf.random.split([1, 2]).numpy(), tf.random.fold_in([1, 2], 3).numpy())
print(tf.nn.experimental.stateless_dropout(tf.ones([6]), 0.5, [1, 0]).numpy())
