import sys
import numpy as np
import tensorflow as tf
vectors = np.arange(40000, dtype=np.float32).reshape(10000, 4)
table = tf.Variable(vectors)
if "normalise" in sys.argv:
    vectors /= vectors.max()
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(table)[5], vectors[5, 0])
# args: normalise
