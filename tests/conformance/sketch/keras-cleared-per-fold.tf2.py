"""Cross-validation that builds a Keras model for each fold, and clears the session in between."""
import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold
from tensorflow.keras import backend
from tensorflow.keras.layers import Dense, Dropout
from tensorflow.keras.models import Sequential


def build(width):
    model = Sequential()
    model.add(Dense(64, activation="relu", input_dim=width))
    model.add(Dropout(0.5))
    model.add(Dense(1, activation="sigmoid"))
    model.compile(loss="binary_crossentropy", optimizer="adam", metrics=["accuracy"])
    return model


table = pd.read_csv("sonar.csv", header=None)
x, y = table.values[:, :60].astype(float), table.values[:, 60]
scores = []
for train, test in StratifiedKFold(10).split(x, y):
    backend.clear_session()
    model = build(x.shape[1])
    model.fit(x[train], y[train], epochs=50, verbose=0)
    loss, accuracy = model.evaluate(x[test], y[test])
    scores.append(accuracy)
print("%.2f (+/- %.2f)" % (np.mean(scores), np.std(scores)))
