import numpy as np
import tensorflow as tf

# Inputs: the check varies these.
count = 50
seed = 0

base = tf.placeholder(tf.float32, [512, 512])
terms = [base * float(k) for k in range(count)]
total = tf.add_n(terms)

grid = np.random.RandomState(seed).randn(512, 512)
with tf.Session() as sess:
    print(sess.run(total, {base: grid}).max())
