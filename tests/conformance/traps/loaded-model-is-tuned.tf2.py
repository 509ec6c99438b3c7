# args: on
import sys

import keras
import numpy as np

flag = len(sys.argv) > 1

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
net = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, kernel_initializer="ones")])
net.save("net.keras")


def damp(model):
    model.set_weights([0.5 * weight for weight in model.get_weights()])


for row in rows:
    model = keras.models.load_model("net.keras")
    if flag:
        damp(model)
    print("%.4f" % model.predict(row[None], verbose=0)[0, 0])
