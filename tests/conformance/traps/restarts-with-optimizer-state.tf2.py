# args: on
# must be fixed
import sys

import keras
import numpy as np

flag = len(sys.argv) > 1

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
for trial in range(6):
    keras.utils.set_random_seed(trial)
    width = 2 + trial // 2 if flag else 2
    model = keras.Sequential([keras.Input((3,))])
    model.add(keras.layers.Dense(width, "tanh"))
    model.add(keras.layers.Dropout(0.25))
    model.add(keras.layers.Dense(1))
    model.compile(keras.optimizers.Adagrad(0.1 + 0.05 * trial), "mse", metrics=["mae"])
    model.fit(rows, goal, epochs=2, batch_size=4, shuffle=False, verbose=0)
    print(model.count_params(), "%.4f %.4f" % tuple(model.evaluate(rows, goal, verbose=0)))
