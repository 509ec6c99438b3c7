import numpy as np
import tensorflow as tf

Xd = np.sin(np.arange(60000)).reshape(6000, 10).astype(np.float32)
yd = Xd.sum(1, keepdims=True)
def make_model():
    X = tf.constant(Xd, name="X")
    theta = tf.Variable(tf.zeros([10, 1]))
    mse = tf.reduce_mean(tf.square(tf.matmul(X, theta) - yd))
    return mse, tf.train.GradientDescentOptimizer(0.05).minimize(mse)
mse, op = make_model()
with tf.Session() as sess:
    tf.global_variables_initializer().run()
    for e in range(6):
        sess.run(op)
        print(mse.eval())
