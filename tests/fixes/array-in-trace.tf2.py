import numpy as np
import tensorflow as tf

table = np.sin(np.arange(40000)).astype(np.float32)

@tf.function
def lookup(i):
    return tf.gather(table, i)

print(lookup(tf.constant(3)).numpy())
