import keras
import numpy as np

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)


def build(units, rate):
    model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(units), keras.layers.Dense(1)])
    model.compile(keras.optimizers.Adam(rate), "mse")
    return model


keras.utils.set_random_seed(1)
for rate in [0.01, 0.02, 0.03, 0.04, 0.05, 0.06]:
    model = build(2, rate)
    history = model.fit(rows, goal, epochs=2, shuffle=False, verbose=0)
    print("%.4f" % history.history["loss"][-1])
