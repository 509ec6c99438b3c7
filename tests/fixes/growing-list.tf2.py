import tensorflow as tf

@tf.function
def mean(values):
    return tf.reduce_sum(values) / len(values)

print([float(mean([0.5 * k for k in range(n)])) for n in range(1, 9)])
