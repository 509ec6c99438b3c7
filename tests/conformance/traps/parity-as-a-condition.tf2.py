import tensorflow as tf
@tf.function
def alternate(x):
    for k in range(120):
        x = tf.tanh(x * (1.5 if k % 2 else 0.75) + 0.1)
    return x
print(alternate(tf.constant([0.5, -0.5])).numpy())
# must be fixed
