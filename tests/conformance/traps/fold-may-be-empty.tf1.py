import functools
import sys
import tensorflow as tf

n = int(sys.argv[1]) if len(sys.argv) > 1 else 300
x = tf.constant([1.0, 2.0])
w = tf.Variable(0.5)
y = functools.reduce(lambda acc, k: acc * w + k, range(n), x)
loss = tf.reduce_sum(y * w)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run([y, tf.gradients(loss, w)]))
# args: 0
# must be fixed
