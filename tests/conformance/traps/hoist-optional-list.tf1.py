import argparse
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--heads", type=int, default=2)
a = p.parse_args()
x = tf.placeholder(tf.float32, [])
aux = [x * k for k in range(a.heads)]
with tf.Session() as sess:
    for step in range(40):
        print(sess.run(x + 1, {x: step}))
        for _ in aux[:1]:
            print(sess.run(tf.add_n(aux), {x: step}))
# args: --heads 0
