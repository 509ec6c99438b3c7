import sys
import tensorflow as tf
def half(sess, value):
    return sess.run(tf.div(value, 2))
with tf.Session() as sess:
    for i in range(20):
        last = half(sess, 3)
    print(half(sess, 3.0) if "real" in sys.argv else last)
# args: real
