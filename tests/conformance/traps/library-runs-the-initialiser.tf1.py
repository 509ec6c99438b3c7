import sys
import numpy as np
import tensorflow as tf
table = tf.Variable(np.arange(40000, dtype=np.float32).reshape(10000, 4))
row = table[5]
if "monitored" in sys.argv:
    with tf.train.MonitoredTrainingSession() as sess:
        print(sess.run(row))
else:
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        print(sess.run(row))
# args: monitored
