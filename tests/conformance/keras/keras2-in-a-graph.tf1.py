import os
os.environ["TF_USE_LEGACY_KERAS"] = "1"
import numpy as np
import tensorflow as tf

keras = tf.keras
K = tf.keras.backend
layers = keras.layers


def settle(model):
    model.set_weights([np.cos(np.arange(w.size) + i).reshape(w.shape) ** 2 * 0.4 for i, w in enumerate(model.get_weights())])


judge = keras.Sequential([layers.Dense(3, activation="tanh", input_dim=2), layers.Dense(1, activation="sigmoid")])
settle(judge)
judge.compile(keras.optimizers.Adam(lr=0.05), "binary_crossentropy", ["accuracy"])
judge.trainable = False
noise = keras.Input((2,))
maker = keras.Sequential([layers.Dense(2, input_shape=(2,)), layers.BatchNormalization()])
settle(maker)
both = keras.Model(noise, judge(tf.square(maker(noise))))
both.compile("rmsprop", "mse")
x = np.sin(np.arange(16) * 0.8).reshape(8, 2)
labels = np.arange(8) % 2
for _ in range(3):
    print(np.round(judge.train_on_batch(x, labels), 3), "%.3f" % both.train_on_batch(x, np.ones(8)))
history = judge.fit(x, labels, batch_size=3, epochs=2, shuffle=False, verbose=0, validation_split=0.25)
print({name: np.round(values, 3).tolist() for name, values in history.history.items()})
K.set_value(judge.optimizer.lr, 0.01)
print("%.3f" % K.get_value(judge.optimizer.lr), both.predict(x[:2]).round(3), judge.weights[0].name, both.output.shape.as_list())
features = K.function([maker.input, K.learning_phase()], [maker.output])
print(features([x[:2], 1])[0].round(3), features([x[:2], 0])[0].round(3), K.get_session().run(judge.weights[1]).round(3))
