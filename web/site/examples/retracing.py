# A trace for every call
import tensorflow as tf


@tf.function
def scaled(x, factor):
    return tf.reduce_sum(x * factor)


total = 0.0
for step in range(30):
    # A Python number is part of the trace, so each new one makes a graph.
    total += scaled(tf.ones([4]), step * 0.5)
print(total.numpy())
