# args: 1
# must be fixed
import sys

import keras
import numpy as np

depth = int(sys.argv[1]) if len(sys.argv) > 1 else 6
rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
net = keras.Sequential([keras.Input((3,))])
for _ in range(depth):
    net.add(keras.layers.Dense(2, "tanh", kernel_initializer=keras.initializers.Constant(0.6)))
for index, layer in enumerate(net.layers):
    seen = keras.Model(net.inputs[0], layer.output).predict(rows, verbose=0)
    print(index, seen.shape, "%.4f" % seen.std())
