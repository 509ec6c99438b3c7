# args: on
# must be fixed
import sys

import keras
import numpy as np
import tensorflow as tf

flag = len(sys.argv) > 1
keras.utils.set_random_seed(2)


class Leaky(keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.mix = keras.layers.Dense(2, "tanh")
        self.drop = keras.layers.Dropout(0.3 if flag else 0.0)

    def call(self, series, training=False):
        state = tf.zeros_like(series[:, 0])
        for t in range(series.shape[1]):
            state = 0.5 * state + self.drop(self.mix(series[:, t] + state), training=training)
        return state


series = np.sin(np.arange(160) * 0.3).reshape(4, 20, 2).astype("float32")
model = keras.Sequential([keras.Input((20, 2)), Leaky()])
model.compile("sgd", "mse")
history = model.fit(series, np.zeros((4, 2)), epochs=2, shuffle=False, verbose=0)
print(["%.4f" % loss for loss in history.history["loss"]], "%.4f" % model(series).numpy().sum())
