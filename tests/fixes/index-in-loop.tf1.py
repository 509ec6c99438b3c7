import numpy as np
import tensorflow as tf

logits = tf.placeholder(tf.float32, [None, 5])
probs = tf.nn.softmax(logits)
sess = tf.Session()
feed = {logits: np.cos(np.arange(150)).reshape(30, 5)}
for i in range(30):
    label = i % 5
    p = sess.run(probs[i, label], feed_dict=feed)
    if i % 10 == 0: print(i, p)
