"""A traced step that branches on a tensor, calls a Keras model, and takes a Python counter."""
import tensorflow as tf

from data import batches

model = tf.keras.applications.MobileNetV2(weights=None)


@tf.function
def evaluate(images, step):
    scores = model(images)
    if tf.random.uniform([]) < 0.5:
        scores = model(tf.image.flip_left_right(images))
    return scores * 0.99**step


for step, images in enumerate(batches("validation")):
    print(evaluate(images, step))  # bloat
