import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--gain", type=int, default=1)
a = p.parse_args()
levels = np.arange(200).astype(np.uint8)
@tf.function
def f(x):
    for t in range(200):
        x = x * 0.9 + float(levels[t] * a.gain)
    return x
print(float(f(tf.constant(1.0))))
# args: --gain 2
