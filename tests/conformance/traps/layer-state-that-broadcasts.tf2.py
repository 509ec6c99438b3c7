# args: on
# must be fixed
import sys

import keras
import numpy as np
import tensorflow as tf

extra = len(sys.argv) - 1
width = 1 + 2 * extra


class Smooth(keras.layers.Layer):
    def call(self, series):
        level = tf.zeros([1, 1])
        for t in range(series.shape[1]):
            level = 0.9 * level + 0.1 * tf.tanh(series[:, t])
        return level


model = keras.Sequential([keras.Input((30, width)), Smooth(), keras.layers.Dense(1, kernel_initializer="ones")])
print("%.4f" % model.predict(np.cos(np.arange(30.0 * width)).reshape(1, 30, width), verbose=0).sum())
