import os
os.environ["TF_USE_LEGACY_KERAS"] = "1"
import numpy as np
import tensorflow as tf

K = tf.keras.backend
layers = tf.keras.layers
ones = tf.keras.initializers.Constant(0.3)


class Net(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.hidden = layers.Dense(2, activation="tanh", kernel_initializer=ones, activity_regularizer="l2")
        self.out = layers.Dense(1, kernel_initializer=ones, kernel_regularizer="l1")

    def call(self, x):
        return self.out(self.hidden(x))


x = np.sin(np.arange(24) * 0.8).reshape(8, 3)
net = Net()
net.compile(tf.train.GradientDescentOptimizer(0.1), "mse", metrics=["mae"])
history = net.fit(x, x[:, 0], batch_size=4, epochs=2, shuffle=False, verbose=0)
print({name: "%.3f" % values[-1] for name, values in history.history.items()}, [w.name for w in net.weights])

inputs = layers.Input((3,))
code = layers.Dense(2, kernel_initializer=ones)(inputs)
rebuilt = layers.Dense(3, kernel_initializer=ones)(layers.Lambda(lambda t: K.exp(t) - 1)(code))
coder = tf.keras.Model(inputs, rebuilt)
coder.add_loss(K.mean(K.square(inputs - rebuilt)) + 0.1 * K.mean(K.abs(code)))
coder.compile("adadelta")
print("%.4f" % coder.fit(x, epochs=2, shuffle=False, verbose=0).history["loss"][-1])

images = tf.placeholder(tf.float32, [None, 3])
logits = layers.Dense(1, kernel_initializer=ones)(layers.Dropout(0.5)(images))
step = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_mean(logits**2))
with tf.Session() as sess:
    K.set_session(sess)
    sess.run(tf.global_variables_initializer())
    sess.run(step, {images: x, K.learning_phase(): 0})
    print(sess.run(logits, {images: x[:2]}).round(3))
