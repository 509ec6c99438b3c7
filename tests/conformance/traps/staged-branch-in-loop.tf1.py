import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--warmup", type=int, default=5)
a = p.parse_args()
x = tf.constant(1.0)
for i in range(200):
    if i < a.warmup:
        x = x + 1.0 / a.warmup
    x = x * 0.99
print(tf.Session().run(x))
# args: --warmup 0
