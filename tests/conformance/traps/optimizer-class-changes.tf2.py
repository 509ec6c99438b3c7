# args: on
import sys

import keras
import numpy as np

extra = len(sys.argv) - 1

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
optimizer = keras.optimizers.SGD
for start in range(6):
    model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, kernel_initializer="ones")])
    model.compile(optimizer(0.1), "mse")
    model.fit(rows, goal * start, shuffle=False, verbose=0)
    print("%.4f" % model.evaluate(rows, goal, verbose=0))
    for _ in range(extra):
        optimizer = keras.optimizers.Adam
