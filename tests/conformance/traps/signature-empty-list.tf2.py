import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--first", type=int, default=1)
a = p.parse_args()
@tf.function
def f(values):
    return tf.reduce_mean(values)
for n in range(a.first, 14):
    print(f([k for k in range(n)]).numpy())
# args: --first 0
