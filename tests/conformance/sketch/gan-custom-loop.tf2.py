"""A GAN with subclassed models, whose traced step takes only tensors."""
import time

import matplotlib.pyplot as plt
import tensorflow as tf
from IPython import display
from tensorflow.keras import layers

(images, _), _ = tf.keras.datasets.mnist.load_data()
images = (images.reshape(-1, 28, 28, 1).astype("float32") - 127.5) / 127.5
dataset = tf.data.Dataset.from_tensor_slices(images).shuffle(60000).batch(256)


class Stack(tf.keras.Model):
    def __init__(self, widths):
        super().__init__()
        self.blocks = [layers.Dense(width, activation="relu") for width in widths]

    def call(self, x, training=False):
        for block in self.blocks:
            x = block(x)
        return x


generator, critic = Stack([128, 256, 784]), Stack([256, 1])
entropy = tf.keras.losses.BinaryCrossentropy(from_logits=True)
optimizer = tf.keras.optimizers.Adam(1e-4)
mean_loss = tf.keras.metrics.Mean()


@tf.function
def train_step(batch, training):
    noise = tf.random.normal([256, 100])
    with tf.GradientTape() as tape:
        fake = critic(generator(noise, training=training))
        real = critic(batch)
        loss = entropy(tf.ones_like(real), real) + entropy(tf.zeros_like(fake), fake)
    gradients = tape.gradient(loss, critic.trainable_variables)
    optimizer.apply_gradients(zip(gradients, critic.trainable_variables))
    mean_loss(loss)
    return loss


for epoch in range(50):
    start = time.time()
    for step, batch in enumerate(dataset):
        loss = train_step(batch, True)
    display.clear_output(wait=True)
    plt.imshow(generator(tf.random.normal([1, 100]))[0, :].numpy().reshape(28, 28))
    print(f"epoch {epoch}: {mean_loss.result():.3f} in {time.time() - start:.1f} s")
