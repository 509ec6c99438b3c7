import argparse
import tensorflow as tf
p = argparse.ArgumentParser(); p.add_argument("--grow", type=int, default=0); a = p.parse_args()
@tf.function
def f(x):
    outs = []
    for i in range(200):
        x = x * 0.99
        outs.append(tf.tile(x, [1 + a.grow * (i % 2)]))
    return tf.concat(outs, 0)
print(float(tf.reduce_sum(f(tf.ones([2])))))
# args: --grow 1
