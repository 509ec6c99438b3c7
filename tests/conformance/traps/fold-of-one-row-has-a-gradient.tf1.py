import functools
import sys
import numpy as np
import tensorflow as tf

n = int(sys.argv[1]) if len(sys.argv) > 1 else 220
xs = tf.placeholder(tf.float32, [n, None, 2])
w = tf.Variable([[0.5, 0.1], [0.2, 0.3]])
h = functools.reduce(lambda h, x: tf.tanh(tf.matmul(h, w) + x), tf.unstack(xs), tf.ones([1, 2]))
g = tf.gradients(tf.reduce_sum(h), [w, xs])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    a, b = sess.run(g, {xs: np.ones((n, 3, 2))})
    print(a, b[-1])
# args: 1
# must be fixed
