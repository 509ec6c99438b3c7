import sys
import numpy as np
import tensorflow as tf
first = tf.placeholder(tf.float32, [2])
forcing = tf.placeholder(tf.float32, [40, 2])
h, outputs = first, []
for t in range(40):
    outputs.append(tf.tanh(h))
    h = 0.5 * h + forcing[t]
with tf.Session() as sess:
    print(sess.run(outputs[-1], {first: [1, 2], forcing: np.ones((40, 2))}))
    if "greedy" in sys.argv:
        print(sess.run(outputs[0], {first: [1, 2]}))
# args: greedy
