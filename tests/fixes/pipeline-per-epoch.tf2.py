import numpy as np
import tensorflow as tf

rows = np.sin(np.arange(12.0)).reshape(6, 2)
total = 0.0
for epoch in range(20):
    batches = tf.data.Dataset.from_tensor_slices(rows)
    batches = batches.map(lambda row: row * 1.5).batch(3)
    for batch in batches:
        total += float(tf.reduce_sum(batch)) / (epoch + 1)
print("%.4f" % total)


@tf.function
def half(x):
    return x * 0.5


print(half(tf.constant(total)).numpy())
