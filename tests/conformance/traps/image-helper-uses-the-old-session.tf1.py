import sys
import numpy as np
import tensorflow as tf

sess = tf.Session()
def show(x):
    print(sess.run(x).shape)
for k in range(12):
    x = tf.Variable(np.ones((4 + k, 4)))
    sess.run(x.initializer)
    print(sess.run(tf.reduce_sum(x)))
    if "show" in sys.argv:
        show(x)
# args: show
