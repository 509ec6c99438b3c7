import sys
import tensorflow as tf
x = tf.placeholder(tf.float32, [2])
h = x
for t in range(50):
    h = tf.tanh(h * 1.1 + 0.05)
out = h * 2.0
with tf.Session() as sess:
    print(sess.run(out, {x: [0.1, 0.2]}))
    if "serve" in sys.argv:
        print(sess.run("mul_50:0", {"Placeholder:0": [0.3, 0.4]}))
# args: serve
