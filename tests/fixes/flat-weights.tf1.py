import numpy as np
import tensorflow as tf

params = [tf.Variable(tf.zeros(s)) for s in ([2, 3], [3])]
score = tf.reduce_sum(tf.tanh(params[0] + params[1]))
def set_flat(sess, theta):
    start = 0
    ops = []
    for p in params:
        n = int(np.prod(p.get_shape().as_list()))
        ops.append(tf.assign(p, theta[start:start + n].reshape(p.get_shape().as_list())))
        start += n
    sess.run(ops)
with tf.Session() as sess:
    for gen in range(20):
        set_flat(sess, np.sin(np.arange(9) + gen))
        print("%.3f" % sess.run(score))
