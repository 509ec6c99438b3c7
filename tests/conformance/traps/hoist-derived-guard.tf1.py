import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--k", type=int, default=2)
a = p.parse_args()
x = tf.constant([1.0, 3.0, 2.0])
has_enough = [a.k <= 3] * 40
with tf.Session() as sess:
    for ok in has_enough:
        if ok:
            print(sess.run(tf.nn.top_k(x, a.k).values))
print("done")
# args: --k 5
