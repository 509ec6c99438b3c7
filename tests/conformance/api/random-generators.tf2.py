import tensorflow as tf

generator = tf.random.Generator.from_seed(1234)
print(generator.normal([2, 2]), generator.uniform([3], 1, 3), generator.uniform([], 0, 10, tf.int32))
print(generator.truncated_normal([2]), generator.state, generator.make_seeds(2))
print([each.normal([]) for each in generator.split(2)], tf.random.Generator.from_seed([5, 6]).state)
print(tf.repeat([[1, 2], [3, 4]], [2, 1], 1), tf.gather_nd([[[0, 1], [2, 3]], [[4, 5], [6, 7]]], [[1], [0]], 1))
