import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--crop", type=int, default=0)
a = p.parse_args()
@tf.function
def f(x, epoch):
    if epoch >= 5:
        x = x[a.crop:]
    return tf.reduce_sum(x) / x.shape[0]
for e in range(12):
    print(float(f(tf.range(6.0), e)))
# args: --crop 2
