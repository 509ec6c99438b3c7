import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--pad", type=int, default=0)
a = p.parse_args()
@tf.function
def f(x):
    for i in range(200):
        x = tf.pad(x * 0.99, [[0, a.pad]])
    return x
print(f(tf.ones([3])).shape)
# args: --pad 1
