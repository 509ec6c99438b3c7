import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--drift", type=int, default=0)
a = p.parse_args()
mask = np.ones(3, np.float32)
for k in range(12):
    @tf.function
    def f(x):
        return tf.reduce_sum(x * mask)
    print(float(f(tf.ones(3))))
    grid = np.atleast_2d(mask)
    grid[0, 1] += a.drift
# args: --drift 1
