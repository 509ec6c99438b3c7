import numpy as np
import tensorflow as tf

X = np.sin(np.arange(90)).reshape(30, 3).astype(np.float32); Y = X.sum(1, keepdims=True)
errs = []
for fold in range(12):
    W = tf.Variable(tf.random_normal([3, 1], seed=1))
    loss = tf.reduce_mean((tf.matmul(X[fold:], W) - Y[fold:]) ** 2)
    train = tf.train.GradientDescentOptimizer(0.3).minimize(loss)
    with tf.Session() as sess:
        tf.global_variables_initializer().run()
        for _ in range(60): train.run()
        errs.append(loss.eval())
print(max(errs) < 0.1)
