import keras
import numpy as np

rows = np.sin(np.arange(24) * 0.7).reshape(8, 3).astype("float32")
goal = rows.sum(1, keepdims=True)
net = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, kernel_initializer="ones")])
net.save("net.keras")


def score(row):
    model = keras.models.load_model("net.keras")
    return model.predict(row[None], verbose=0)[0, 0]


for row in rows:
    print("%.4f" % score(row))
