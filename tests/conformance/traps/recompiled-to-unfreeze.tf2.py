# args: on
import sys

import keras
import numpy as np

flag = len(sys.argv) > 1

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
base = keras.layers.Dense(2, kernel_initializer="ones", trainable=False)
model = keras.Sequential([keras.Input((3,)), base, keras.layers.Dense(1, kernel_initializer="ones")])
for epoch in range(6):
    if flag and epoch == 3:
        base.trainable = True
    model.compile(keras.optimizers.SGD(0.02), "mse")
    print("%.4f" % model.fit(rows, goal, shuffle=False, verbose=0).history["loss"][0])
