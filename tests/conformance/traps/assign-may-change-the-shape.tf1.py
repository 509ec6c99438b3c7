import sys
import numpy as np
import tensorflow as tf
grow = "grow" in sys.argv
memory = tf.Variable(np.zeros(3, np.float32), validate_shape=False)
with tf.Session() as sess:
    sess.run(memory.initializer)
    for step in range(15):
        size = 3 + step if grow else 3
        sess.run(tf.assign(memory, np.full(size, step, np.float32), validate_shape=False))
    print(sess.run(memory).sum())
# args: grow
