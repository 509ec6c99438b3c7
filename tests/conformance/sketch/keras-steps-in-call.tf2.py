"""A layer that walks over time in Python, trained on a file that is not here."""
import pandas as pd
import tensorflow as tf


class Walk(tf.keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.mix = tf.keras.layers.Dense(8, activation="tanh")

    def call(self, x):
        state = self.mix(x[:, 0])
        for t in range(1, 500):
            state = state + self.mix(x[:, t])  # bloat
        return state


table = pd.read_csv("sensors.csv")
model = tf.keras.Sequential([tf.keras.Input((500, table.shape[1])), Walk(), tf.keras.layers.Dense(1)])
model.compile("adam", "mse")
model.fit(table.values, table.label, epochs=10)
