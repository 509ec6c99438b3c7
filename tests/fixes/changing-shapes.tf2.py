import tensorflow as tf

@tf.function
def mean_square(x):
    return tf.reduce_sum(x * x) / x.shape[0]

for length in range(1, 9):
    print(mean_square(tf.ones([length, 2]) * length).numpy())
