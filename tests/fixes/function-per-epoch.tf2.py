import numpy as np
import tensorflow as tf

X = tf.constant(np.sin(np.arange(20)).reshape(10, 2), tf.float32)
def fit(lr):
    w = tf.Variable([0., 0.])
    for epoch in range(12):
        rate = lr / (1 + epoch)
        @tf.function
        def step():
            w.assign_sub(rate * (w - tf.reduce_mean(X, 0)))
        for _ in range(2): step()
    return w.numpy()
print(fit(0.5))
