# args: on
# must be fixed
import sys

import keras
import numpy as np

flag = len(sys.argv) > 1

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
for name, weight in ("a.keras", 1.0), ("b.keras", 2.0):
    start = keras.initializers.Constant(weight)
    keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, kernel_initializer=start)]).save(name)
for turn, row in enumerate(rows):
    model = keras.models.load_model("b.keras" if flag and turn % 2 else "a.keras")
    print("%.4f" % model.predict(row[None], verbose=0)[0, 0])
