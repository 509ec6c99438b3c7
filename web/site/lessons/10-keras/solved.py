import keras
import numpy as np

# Inputs: the check varies these.
epochs = 12
seed = 0

keras.utils.set_random_seed(seed)
x = np.random.randn(64, 4).astype("float32")
y = x @ np.array([[1], [-2], [3], [-4]], "float32")
model = keras.Sequential([keras.Input([4]), keras.layers.Dense(1)])

model.compile(keras.optimizers.SGD(), "mse")
for epoch in range(epochs):
    model.optimizer.learning_rate = 0.1 / (1 + epoch)
    model.fit(x, y, shuffle=False, verbose=0)

print(model.get_weights()[0].ravel())
