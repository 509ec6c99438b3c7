import numpy as np
import tensorflow as tf

rows = None
for shard in range(110):
    part = tf.data.Dataset.from_tensor_slices(np.sin(np.arange(2.0) + shard))
    if rows is None:
        rows = part
    else:
        rows = rows.concatenate(part)
print(len(rows), "%.4f" % sum(index * float(row) for index, row in enumerate(rows)))
