import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--window", type=int, default=1)
a = p.parse_args()
@tf.function
def f(x):
    outs = []
    for t in range(200):
        outs.append(tf.tanh(x[t:t + a.window]))
    return tf.concat(outs, 0)
print(f(tf.ones([200])).shape)
# args: --window 3
