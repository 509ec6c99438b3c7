# args: 0
# must be fixed
import sys

import tensorflow as tf

epochs = int(sys.argv[1]) if len(sys.argv) > 1 else 18
total = 0.0
for epoch in range(epochs):
    rows = tf.data.Dataset.from_tensor_slices([1.0, 2.0]).map(lambda row: row * (1 / epochs))
    for row in rows:
        total += float(row)
print("%.3f" % total)
