import sys
import numpy as np
import tensorflow as tf
batches = [np.ones((2, 3), np.float32) * i for i in range(20)]
if "corrupt" in sys.argv:
    batches[7] = np.ones((2, 4), np.float32)
w = tf.ones([3, 1])
total = skipped = 0
with tf.Session() as sess:
    for batch in batches:
        try:
            total += sess.run(tf.reduce_sum(tf.matmul(batch, w)))
        except ValueError:
            skipped += 1
print(total, skipped)
# args: corrupt
