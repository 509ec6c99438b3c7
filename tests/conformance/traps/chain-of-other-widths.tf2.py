# args: on
# must be fixed
import sys

import numpy as np
import tensorflow as tf

flag = len(sys.argv) > 1
rows = tf.data.Dataset.from_tensor_slices(np.ones((1, 2)))
for shard in range(105):
    width = 2 + shard % 3 if flag else 2
    rows = rows.concatenate(tf.data.Dataset.from_tensor_slices(np.full((1, width), shard * 0.5)))
print(len(rows), rows.element_spec.shape)
print("%.2f" % sum(index * row.numpy().sum() for index, row in enumerate(rows)))
