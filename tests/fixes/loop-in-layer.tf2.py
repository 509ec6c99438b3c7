import keras
import numpy as np
import tensorflow as tf


class Smooth(keras.layers.Layer):
    def call(self, series):
        level = series[:, 0]
        for t in range(1, series.shape[1]):
            level = 0.9 * level + 0.1 * tf.tanh(series[:, t])
        return level


model = keras.Sequential([keras.Input((40, 2)), Smooth()])
print("%.4f" % model.predict(np.cos(np.arange(160) * 0.1).reshape(2, 40, 2), verbose=0).sum())
