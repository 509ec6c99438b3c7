import tensorflow as tf

@tf.function
def f(x, training):
    return x * 2 if training else x
for i in range(100):
    f(tf.ones([[8, 16, 32][i % 3]]), i % 2 == 0)
