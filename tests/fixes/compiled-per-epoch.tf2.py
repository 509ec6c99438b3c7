import keras
import numpy as np

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, kernel_initializer="zeros")])
for epoch in range(6):
    model.compile(keras.optimizers.SGD(0.1 / (1 + epoch), momentum=0.5), "mse")
    history = model.fit(rows, goal, batch_size=4, shuffle=False, verbose=0)
    print("%.4f" % history.history["loss"][0])
