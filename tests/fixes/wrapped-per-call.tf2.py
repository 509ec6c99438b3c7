import tensorflow as tf

def double(x):
    return 2 * x

def apply(x):
    return tf.function(double)(x)

print([int(apply(tf.constant(k))) for k in range(8)])
