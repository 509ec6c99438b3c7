# args: on
import sys

import tensorflow as tf

flag = len(sys.argv) > 1
rows = tf.data.Dataset.from_tensor_slices([0.5])
for shard in range(105):
    rows = rows.concatenate(tf.data.Dataset.from_tensor_slices([shard * 0.25]))
    if flag and shard % 50 == 0:
        print(len(rows))
print("%.2f" % sum(float(row) for row in rows))
