# args: on
import sys

import keras
import numpy as np

extra = len(sys.argv) - 1

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
seed = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, kernel_initializer="ones")])
seed.compile("adam", "mse")
for _ in range(extra):
    seed.fit(rows, -goal, epochs=3, shuffle=False, verbose=0)
seed.save_weights("start.weights.h5")
for start in range(6):
    model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, kernel_initializer="ones")])
    model.compile("adam", "mse")
    for _ in range(extra):
        model.load_weights("start.weights.h5")
    model.fit(rows, goal * start, epochs=2, shuffle=False, verbose=0)
    print("%.5f" % model.evaluate(rows, goal, verbose=0))
