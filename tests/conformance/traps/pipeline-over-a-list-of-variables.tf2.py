# args: on
import sys

import tensorflow as tf

extra = len(sys.argv) - 1
columns = (tf.Variable([1.0, 2.0]), tf.Variable([3.0, 4.0]))
for epoch in range(18):
    rows = tf.data.Dataset.from_tensor_slices(columns).map(lambda a, b: a * b)
    print("%.3f" % sum(float(row) for row in rows))
    columns[0].assign_add([0.5 * extra, 0.0])
