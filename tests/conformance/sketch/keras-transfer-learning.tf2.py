"""An older script that trains a head on a ready-made network, in two phases, and predicts in a loop."""
import keras
from keras.applications.vgg16 import VGG16
from keras.layers import Dense, Dropout, Flatten
from keras.optimizers import SGD
from keras.preprocessing.image import ImageDataGenerator

from settings import classes, size

base = VGG16(include_top=False, input_shape=(size, size, 3))
head = Dense(classes, activation="softmax")(Dropout(0.5)(Dense(256, activation="relu")(Flatten()(base.output))))
model = keras.Model(base.input, head)
batches = ImageDataGenerator(rescale=1 / 255).flow_from_directory("train")
for rate in 1e-2, 1e-4:
    model.compile(SGD(lr=rate, momentum=0.9), "categorical_crossentropy", metrics=["accuracy"])
    model.fit_generator(batches, steps_per_epoch=100, epochs=20, callbacks=[keras.callbacks.ModelCheckpoint("best.h5")])
for images, labels in batches:
    print(model.predict(images).argmax(1))
