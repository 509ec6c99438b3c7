# args: on
import sys

import keras
import numpy as np

flag = len(sys.argv) > 1

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
net = keras.Sequential([keras.Input((3,))])
for _ in range(6):
    net.add(keras.layers.Dense(2, "tanh", kernel_initializer=keras.initializers.Constant(0.6)))
for layer in net.layers:
    print("%.4f" % keras.Model(net.inputs[0], layer.output).predict(rows, verbose=0).std())
    if flag:
        rows *= 0.5
