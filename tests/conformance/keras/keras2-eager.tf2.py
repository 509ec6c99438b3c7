import numpy as np
import tensorflow as tf
import tf_keras as keras
from tf_keras import layers

keras.utils.set_random_seed(6)
inputs = keras.Input((4, 2))
hidden = layers.SimpleRNN(3, name="memory")(inputs)
outputs = layers.Dense(2, activation="softmax")(tf.concat([layers.BatchNormalization()(hidden) * 2, tf.square(hidden)], 1))
model = keras.Model(inputs, outputs)
print([weight.name for weight in model.weights])
model.compile(keras.optimizers.legacy.RMSprop(lr=0.01, decay=0.1), "categorical_crossentropy", ["accuracy"])
x = np.sin(np.arange(96) * 0.9).reshape(12, 4, 2)
y = keras.utils.to_categorical(np.arange(12) % 2)
history = model.fit(x, y, batch_size=4, epochs=3, verbose=0, validation_data=(x, y))
print({name: np.round(values, 3).tolist() for name, values in history.history.items()}, model.metrics_names)
print(model.predict(x[:1], verbose=0).round(3))

stack = keras.Sequential([layers.Dense(3, input_dim=2, name="a_layer_with_a_rather_long_name"), layers.Dropout(0.1), layers.Dense(1)])
stack.summary()
stack.compile("adam", "mse")
stack.layers[0].trainable = False
print(["%.3f" % stack.test_on_batch(np.ones((1, 2)), np.ones(1))], tf.TensorShape(stack.output_shape))
