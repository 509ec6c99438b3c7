"""A folder of photographs is labelled, and the model is loaded for each of them."""
import glob

import cv2
import numpy as np
from keras.models import load_model


def label(path):
    model = load_model("cats.h5")  # bloat
    image = cv2.resize(cv2.imread(path), (64, 64))
    return model.predict(np.expand_dims(image, 0))  # bloat


for path in glob.glob("photos/*.jpg"):
    print(path, label(path))
