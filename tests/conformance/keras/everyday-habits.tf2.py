import copy

import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import backend as K
from tensorflow.keras import layers

keras.utils.set_random_seed(8)
x = np.sin(np.arange(120) * 0.43).reshape(10, 4, 3).astype("float32")
x[::2, 3] = 0
y = keras.utils.to_categorical(np.arange(10) % 3)


def smooth(y_true, y_pred):
    return K.mean(K.square(y_true - y_pred), axis=-1) + 0.1 * tf.reduce_max(y_pred, -1)


class Largest(keras.metrics.Metric):
    def __init__(self, name="largest", **kwargs):
        super().__init__(name=name, **kwargs)
        self.best = self.add_weight(name="best", initializer="zeros")

    def update_state(self, y_true, y_pred, sample_weight=None):
        self.best.assign(tf.maximum(self.best, tf.reduce_max(y_pred)))

    def result(self):
        return self.best


class Scaled(layers.Layer):
    def __init__(self, factor, **kwargs):
        super().__init__(**kwargs)
        self.factor = factor

    def build(self, shape):
        self.w = self.add_weight(shape=(shape[-1],), initializer=tf.random_normal_initializer(seed=1), trainable=True)

    def call(self, x):
        return x * self.w * self.factor + x

    def get_config(self):
        return {**super().get_config(), "factor": self.factor}


model = keras.Sequential()
model.add(layers.Masking(input_shape=(4, 3)))
model.add(layers.LSTM(3))
model.add(layers.Lambda(lambda t: tf.concat([t, t**2], -1)))
model.add(Scaled(2.0))
model.add(layers.Dense(3, activation=tf.nn.softmax))
rate = keras.optimizers.schedules.ExponentialDecay(0.1, 2, 0.5)
model.compile(keras.optimizers.SGD(rate, clipnorm=1.0), smooth, metrics=["acc", smooth, Largest()], weighted_metrics=["mse"])
history = model.fit(x, y, sample_weight=np.arange(10.0), batch_size=4, epochs=2, verbose=0)
print({name: round(values[-1], 3) for name, values in history.history.items()}, "%.4f" % model.optimizer.learning_rate)
print({name: round(value, 3) for name, value in model.evaluate(x, y, verbose=0, return_dict=True).items()})
model.pop()
print([layer.name for layer in model.layers], model.output_shape, model.layers[1].get_config()["units"], model.inputs[0].shape)

base = keras.Sequential([keras.Input((3,)), layers.Dense(2), layers.BatchNormalization(), Scaled(0.5)], name="base")
base.trainable = False
inputs = keras.Input((3,))
tuned = keras.Model(inputs, layers.Dense(1)(base(inputs, training=False)))
tuned.compile("adam", "mae", run_eagerly=True)
print("%.3f" % tuned.fit(x[:, 0], y[:, 0], verbose=0).history["loss"][0], len(tuned.trainable_weights), len(tuned.non_trainable_weights))
tuned.save("tuned.keras")
try:
    keras.models.load_model("tuned.keras")
except TypeError:
    print("needs custom_objects")
again = keras.models.load_model("tuned.keras", custom_objects={"Scaled": Scaled})
print(again(x[:2, 0]).numpy().round(3), again.get_layer("base").trainable, len(again.trainable_weights))
plain = keras.Sequential([keras.Input((3,)), layers.Dense(2)])
print(copy.deepcopy(plain)(x[:1, 0]).numpy().round(3), plain.weights[0][0].numpy().round(3), float(tf.reduce_sum(plain.weights[1] + 1)))

encoder = layers.LSTM(2, return_state=True)
source, target = keras.Input((None, 3)), keras.Input((None, 3))
_, *state = encoder(source)
translator = keras.Model([source, target], layers.LSTM(2, return_sequences=True)(target, initial_state=state))
print(translator([x[:1], x[1:2, :2]]).numpy().round(3))
memory = keras.Sequential([keras.Input(batch_shape=(2, 4, 3)), layers.GRU(2, stateful=True)])
print([memory(x[:2]).numpy()[0].round(3) for _ in range(2)])
memory.layers[0].reset_state()
print(memory(x[:2]).numpy()[0].round(3))
norm = layers.Normalization()
norm.adapt(x[:, 0])
print(norm(x[:1, 0]).numpy().round(3), norm.mean.numpy().round(3), norm.count_params())
for attempt in lambda: plain(np.ones((1, 5))), lambda: tf.square(inputs), lambda: keras.optimizers.Adam(lr=0.1), lambda: plain.fit(x, y):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__)
