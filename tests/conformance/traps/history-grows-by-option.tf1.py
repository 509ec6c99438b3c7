import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--stride", type=int, default=1)
a = p.parse_args()
x = tf.ones([4096])
for i in range(200):
    x = (x * 0.99)[::a.stride]
print(tf.Session().run(tf.reduce_sum(x)))
# args: --stride 2
