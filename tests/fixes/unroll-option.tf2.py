import keras
import numpy as np

signal = np.cos(np.arange(80) * 0.1).reshape(1, 40, 2)
start = keras.initializers.Constant(0.2)
memory = keras.layers.GRU(2, kernel_initializer=start, recurrent_initializer=start, unroll=True)
model = keras.Sequential([keras.Input((40, 2)), memory])
print("%.4f" % model.predict(signal, verbose=0).sum())
