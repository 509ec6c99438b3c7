import sys
import numpy as np
import tensorflow as tf
table = np.zeros((10000, 4), np.float32)
def load_pretrained():
    table[:] = np.arange(40000).reshape(10000, 4)
@tf.function
def embed(ids):
    return tf.reduce_sum(tf.gather(table, ids))
if "pretrained" in sys.argv:
    load_pretrained()
print(embed(tf.constant([1, 2])).numpy())
# args: pretrained
