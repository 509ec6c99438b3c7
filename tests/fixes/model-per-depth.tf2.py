import keras
import numpy as np

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
for depth in range(1, 7):
    model = keras.Sequential([keras.Input((3,))])
    for _ in range(depth):
        model.add(keras.layers.Dense(2, "tanh", kernel_initializer="ones"))
    print("%.4f" % model.predict(rows, verbose=0).std())
