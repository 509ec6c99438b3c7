import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--bright", type=int, default=0)
a = p.parse_args()
pixels = np.arange(200).astype(np.uint8)
@tf.function
def f(x, i):
    return x * float(pixels[i] + a.bright)
for i in range(185, 200):
    print(float(f(tf.constant(1.0), i)))
# args: --bright 100
