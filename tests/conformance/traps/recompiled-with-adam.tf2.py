# args: 0.05
# must be fixed
import sys

import keras
import numpy as np

rate = float(sys.argv[1]) if len(sys.argv) > 1 else 0.1
rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, kernel_initializer="ones")])
for epoch in range(6):
    model.compile(keras.optimizers.Adam(rate / (1 + epoch)), "mse")
    history = model.fit(rows, 2 * goal, batch_size=2, shuffle=False, verbose=0)
    print("%.4f" % history.history["loss"][0], int(model.optimizer.iterations))
