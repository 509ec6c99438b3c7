import sys
import numpy as np
import tensorflow as tf
def pooled(sess, image, axes):
    return sess.run(tf.reduce_mean(tf.square(image), axes))
axes = [0, 1] if "global" in sys.argv else 0
with tf.Session() as sess:
    for i in range(20):
        last = pooled(sess, np.full((2, 3), i, np.float32), axes)
print(last)
# args: global
