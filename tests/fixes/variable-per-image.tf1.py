import numpy as np
import tensorflow as tf

sess = tf.Session()
for k in range(12):
    image = np.ones((4 + k, 4), "float32") * k
    x = tf.Variable(image)
    sess.run(x.initializer)
    print(sess.run(tf.reduce_mean(x)))
