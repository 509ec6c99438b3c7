import tensorflow as tf

scale = tf.constant([1.0, 2.0])
offset = tf.constant(0.5)

@tf.function
def inner(x):
    return x * scale

@tf.function
def outer(x, n):
    for _ in tf.range(n):
        if tf.reduce_sum(x) < 10:
            x = x + offset
    return inner(x) + inner(x)

print(outer(tf.ones([2]), tf.constant(3)).numpy())
