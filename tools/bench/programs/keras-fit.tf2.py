import time

import numpy as np
from tensorflow import keras

rng = np.random.RandomState(0)
images, labels = rng.rand(1280, 784).astype("float32"), rng.randint(10, size=1280)
model = keras.Sequential(
    [keras.Input([784]), keras.layers.Dense(256, activation="relu"), keras.layers.Dense(10)]
)
model.set_weights([rng.randn(*w.shape).astype("float32") * 0.05 for w in model.get_weights()])
model.compile(
    keras.optimizers.Adam(1e-5), keras.losses.SparseCategoricalCrossentropy(from_logits=True)
)
start = time.time()
history = model.fit(images, labels, batch_size=128, epochs=30, shuffle=False, verbose=0)
print(time.time() - start, history.history["loss"][-1])
