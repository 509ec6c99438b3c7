import tensorflow as tf

w = tf.constant([[1.0, 2.0], [3.0, 4.0]])

@tf.function
def scaled(x):
    return tf.vectorized_map(lambda row: tf.reduce_sum(tf.exp(row) * 2.0), x)

@tf.function
def multiples(x):
    return tf.vectorized_map(lambda k: tf.cast(k, tf.float32) * x, tf.range(4))

@tf.function
def projected(x):
    return tf.vectorized_map(lambda block: tf.matmul(block, w), x)

x = tf.constant([[0.0, 1.0], [2.0, 3.0], [1.0, 1.0]])
print(scaled(x).numpy(), multiples(x[1]).numpy(), projected(x[:, None]).numpy())
print(tf.vectorized_map(lambda a: tf.tensordot(a, a, 0), x).numpy())
print(tf.vectorized_map(lambda p: p[0][::-1] - p[1], (x, x)).numpy())
