# args: on
import sys

import keras
import numpy as np

flag = len(sys.argv) > 1
start = keras.initializers.Constant(0.3)
memory = keras.layers.SimpleRNN(1, kernel_initializer=start, recurrent_initializer=start, stateful=flag)
keras.Sequential([keras.Input((2, 1), batch_size=1), memory]).save("net.keras")
for turn in range(6):
    model = keras.models.load_model("net.keras")
    print("%.4f" % model.predict(np.ones((1, 2, 1)) * turn, verbose=0)[0, 0])
