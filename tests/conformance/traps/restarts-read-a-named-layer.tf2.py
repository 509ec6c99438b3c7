# args: on
import sys

import keras
import numpy as np

flag = len(sys.argv) > 1

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
for start in range(6):
    head = keras.layers.Dense(1, kernel_initializer="ones")
    model = keras.Sequential([keras.Input((3,)), head])
    model.compile("sgd", "mse")
    print("%.4f" % model.fit(rows, goal * start, shuffle=False, verbose=0).history["loss"][0])
    if flag:
        print("%.4f" % head.get_weights()[0].sum())
