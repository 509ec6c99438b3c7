# args: on
import sys

import keras
import numpy as np
import tensorflow as tf

flag = len(sys.argv) > 1


class Smooth(keras.layers.Layer):
    def call(self, series):
        level = series[:, 0]
        for t in range(series.shape[1]):
            level = 0.9 * level + 0.1 * series[:, t]
            if flag:
                self.add_loss(0.01 * tf.reduce_sum(level * level))
        return level


model = keras.Sequential([keras.Input((30, 1)), Smooth()])
model.compile("sgd", "mse")
print("%.4f" % model.evaluate(np.cos(np.arange(60.0)).reshape(2, 30, 1), np.zeros((2, 1)), verbose=0))
