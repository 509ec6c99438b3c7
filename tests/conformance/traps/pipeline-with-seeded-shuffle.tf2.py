# args: on
import sys

import numpy as np
import tensorflow as tf

flag = len(sys.argv) > 1
rows = np.sin(np.arange(12.0)).reshape(6, 2)
if flag:
    tf.random.set_seed(3)
for epoch in range(18):
    if flag:
        tf.random.set_seed(3)
    batches = tf.data.Dataset.from_tensor_slices(rows).map(lambda row: row * 2).shuffle(6).batch(6)
    for batch in batches:
        if epoch == 0:
            first = batch.numpy()
        print("%.3f" % batch.numpy().sum(), not flag or bool((first == batch.numpy()).all()))
