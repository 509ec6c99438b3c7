import itertools
import numpy as np
import tensorflow as tf

r = tf.placeholder(tf.float32, [300])
returns = tf.stack(list(itertools.accumulate(tf.unstack(r), lambda g, x: 0.9 * g + x)))
with tf.Session() as sess:
    print(sess.run(returns, {r: np.arange(300)})[-3:])
