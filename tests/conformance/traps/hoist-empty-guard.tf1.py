import argparse
import tensorflow as tf
p = argparse.ArgumentParser(); p.add_argument("--epochs", type=int, default=40); p.add_argument("--k", type=int, default=2); a = p.parse_args()
x = tf.constant([1.0, 3.0, 2.0])
with tf.Session() as sess:
    for e in range(a.epochs):
        print(sess.run(tf.nn.top_k(x, a.k).values))
print("done")
# args: --epochs 0 --k 5
