# args: 3
# must be fixed
import sys

import keras
import numpy as np

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 34
keras.utils.set_random_seed(4)
memory = keras.layers.SimpleRNN(2, return_sequences=True, go_backwards=True, unroll=True)
model = keras.Sequential([keras.Input((steps, 1)), memory])
seen = model.predict(np.cos(np.arange(steps)).reshape(1, steps, 1), verbose=0)
print(seen.shape, "%.4f" % seen[0, -1].sum())
