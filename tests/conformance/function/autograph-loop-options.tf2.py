import tensorflow as tf

@tf.function
def squares(n):
    found = tf.zeros([0], tf.int32)
    for i in tf.range(n):
        tf.autograph.experimental.set_loop_options(shape_invariants=[(found, tf.TensorShape([None]))])
        found = tf.concat([found, [i * i]], 0)
    return found

@tf.function
def capped(x):
    while x < 1000:
        tf.autograph.experimental.set_loop_options(maximum_iterations=3)
        x *= 2
    return x

@tf.function
def growing(n):
    found = tf.zeros([0], tf.int32)
    for i in tf.range(n):
        found = tf.concat([found, [i]], 0)
    return found

print(squares(tf.constant(5)).numpy(), capped(tf.constant(1)).numpy())
try:
    growing(tf.constant(3))
except ValueError as error:
    print("has shape (0,) before the loop" in str(error))
