# args: on
import sys

import keras
import numpy as np

flag = len(sys.argv) > 1

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
kept = []


class Keep(keras.callbacks.Callback):
    def on_train_end(self, logs=None):
        kept.append(self.model)


for start in range(6):
    model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, kernel_initializer="ones")])
    model.compile("sgd", "mse")
    history = model.fit(rows, goal * start, shuffle=False, verbose=0, callbacks=[Keep()] if flag else [])
    print("%.4f" % history.history["loss"][0])
for each in kept:
    print("%.4f" % each.get_weights()[0].sum())
