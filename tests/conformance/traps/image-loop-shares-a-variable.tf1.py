import sys
import numpy as np
import tensorflow as tf

sess = tf.Session()
if "outer" in sys.argv:
    count = tf.Variable(5)
for k in range(12):
    x = tf.Variable(np.ones((4 + k, 4)))
    sess.run(tf.global_variables_initializer())
    print(sess.run(tf.reduce_sum(x)))
if "outer" in sys.argv:
    print(sess.run(count))
# args: outer
