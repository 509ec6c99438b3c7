import keras
import numpy as np

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
net = keras.Sequential([keras.Input((3,))])
for depth in range(6):
    net.add(keras.layers.Dense(2, "tanh", kernel_initializer=keras.initializers.Constant(0.6)))

for layer in net.layers:
    probe = keras.Model(net.inputs[0], layer.output)
    seen = probe.predict(rows, verbose=0)
    print("%.4f" % seen.std())
