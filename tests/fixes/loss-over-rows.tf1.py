import numpy as np
import tensorflow as tf

X = np.sin(np.arange(120)).reshape(40, 3).astype("float32")
w = tf.Variable(tf.ones([3]))
loss = 0
for row in X:
    loss += tf.square(tf.reduce_sum(w * row) - 1.0)
opt = tf.train.GradientDescentOptimizer(0.001).minimize(loss)
s = tf.Session()
s.run(tf.global_variables_initializer())
for i in range(5): s.run(opt)
print(s.run(loss))
