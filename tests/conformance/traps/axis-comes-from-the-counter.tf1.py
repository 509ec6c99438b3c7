import sys
import tensorflow as tf
axes = 2 if "both" in sys.argv else 1
table = tf.constant([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
def margin(sess, axis, weight):
    return sess.run(tf.reduce_sum(table * weight, axis))
with tf.Session() as sess:
    for step in range(20):
        last = margin(sess, step % axes, 1.0 + step)
print(last)
# args: both
# must be fixed
