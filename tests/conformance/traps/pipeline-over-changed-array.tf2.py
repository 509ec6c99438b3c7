# args: on
import sys

import numpy as np
import tensorflow as tf

flag = len(sys.argv) > 1
rows = np.sin(np.arange(12.0)).reshape(6, 2)
for epoch in range(18):
    for batch in tf.data.Dataset.from_tensor_slices(rows).map(lambda row: row * 2).batch(6):
        print("%.3f" % batch.numpy().sum())
    if flag:
        rows[epoch % 6] += 1
