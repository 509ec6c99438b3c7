import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--drift", type=int, default=0)
a = p.parse_args()
table = np.ones((3000, 1000), np.float32)
@tf.function
def f(v):
    return tf.reduce_sum(tf.linalg.matvec(table, v))
np.subtract(table, a.drift, table)
print(float(f(tf.ones([1000]))))
# args: --drift 1
