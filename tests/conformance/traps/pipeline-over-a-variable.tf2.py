# args: on
import sys

import tensorflow as tf

flag = len(sys.argv) > 1
table = tf.Variable([1.0, 2.0, 3.0])
for epoch in range(18):
    rows = tf.data.Dataset.from_tensor_slices(table).map(lambda row: row * 2)
    print("%.3f" % sum(float(row) for row in rows))
    if flag:
        table.assign_add([0.5, 0.5, 0.5])
