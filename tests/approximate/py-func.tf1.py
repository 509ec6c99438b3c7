import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [None])
seen = []
doubled = tf.py_func(lambda a: a * 2, [x], tf.float32)
logged = tf.py_func(lambda a: seen.append(a.sum()), [doubled], [])
with tf.Session() as sess:
    print(sess.run(doubled + 1, {x: [1, 2]}))
    sess.run(logged, {x: np.arange(4)})
print([float(each) for each in seen])
