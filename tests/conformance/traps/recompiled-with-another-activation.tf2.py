# args: --squash
# A layer's option is read when Keras traces, which each compile makes it do again.
import sys

import keras
import numpy as np

keras.utils.set_random_seed(0)
x = np.arange(16, dtype="float32").reshape(8, 2) / 16
model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
for epoch in range(7):
    if "--squash" in sys.argv and epoch == 4:
        model.layers[0].activation = keras.activations.sigmoid
    model.compile(keras.optimizers.SGD(0.01), "mse")
    print("%.4f" % model.fit(x, x[:, :1] * 2, verbose=0).history["loss"][-1])
