import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--every", type=int, default=2)
a = p.parse_args()
x = tf.constant([1.0, 2.0])
with tf.Session() as sess:
    for k in range(80):
        for _ in range(a.every):
            print(sess.run(x * (1.0 / a.every)))
print("done")
# args: --every 0
