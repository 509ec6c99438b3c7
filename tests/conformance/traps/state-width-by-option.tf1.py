import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--inputs", type=int, default=4)
p.add_argument("--hidden", type=int, default=4)
a = p.parse_args()
h = tf.ones([2, a.inputs])
for i in range(200):
    h = tf.tanh(tf.tile(tf.reduce_mean(h, 1, keepdims=True), [1, a.hidden]))
print(tf.Session().run(h))
# args: --hidden 6
