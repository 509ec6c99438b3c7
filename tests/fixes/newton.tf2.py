import tensorflow as tf

@tf.function
def root(a):
    x = a
    i = 0
    while i < 30:
        x = 0.5 * (x + a / x)
        i += 1
    return x

print(root(tf.constant([2.0, 9.0], tf.float64)).numpy())
