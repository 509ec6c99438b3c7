# args: on
import sys

import keras
import numpy as np

flag = len(sys.argv) > 1

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
activation = "linear"


def build():
    model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, activation, kernel_initializer="ones")])
    model.compile("sgd", "mse")
    return model


for start in range(6):
    model = build()
    print("%.4f" % model.fit(rows, goal * start, shuffle=False, verbose=0).history["loss"][0])
    if flag:
        activation = "tanh"
