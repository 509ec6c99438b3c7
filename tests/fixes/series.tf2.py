import tensorflow as tf


@tf.function
def series(x):
    total = 0
    for k in range(60):
        total += x * 3 + k % 4
    return total


print(series(tf.constant([0.5, 1.5])).numpy())
