import sys
import numpy as np
import tensorflow as tf
words = int(sys.argv[1]) if len(sys.argv) > 1 else 10000
vectors = np.arange(words * 4, dtype=np.float32).reshape(words, 4)
table = tf.Variable(vectors)
score = tf.reduce_sum(tf.gather(table, [1, words - 1]))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(score))
# args: 50
# must be fixed
