import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--held", type=int, default=40)
a = p.parse_args()
data = np.arange(100, dtype=np.float32)
val = data[:a.held]
x = tf.placeholder(tf.float32, [])
total = 0.0
with tf.Session() as sess:
    for v in val:
        total += sess.run(tf.square(x) * (1.0 / len(val)), {x: v})
print(total)
# args: --held 0
