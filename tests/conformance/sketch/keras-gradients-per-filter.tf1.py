"""Finds the image that each filter responds to most, with new gradients for each."""
import numpy as np
from keras import backend as K
from keras.applications import vgg16

K.set_learning_phase(0)
model = vgg16.VGG16(weights="imagenet", include_top=False)
output = model.get_layer("block5_conv1").output
for index in range(200):
    loss = K.mean(output[:, :, :, index])  # bloat
    slope = K.gradients(loss, model.input)[0]  # bloat
    climb = K.function([model.input], [loss, slope])  # bloat
    image = np.random.random((1, 128, 128, 3))
    for _ in range(20):
        image += climb([image])[1]
