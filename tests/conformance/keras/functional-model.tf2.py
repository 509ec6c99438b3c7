import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras.layers import *

keras.utils.set_random_seed(3)
words = keras.Input((None,), dtype="int32", name="words")
extra = keras.Input((2,), name="extra")
shared = Dense(3, activation="relu", name="a_layer_with_a_rather_long_name")
embedded = Embedding(9, 4, mask_zero=True)(words)
text = Bidirectional(GRU(2, return_sequences=True))(embedded)
text = GlobalAveragePooling1D()(text)
joined = concatenate([text, shared(extra), keras.ops.tanh(shared(extra * 2.0)[:, :2])])
kind, score = Dense(3, activation="softmax", name="kind")(joined), Dense(1, name="score")(joined)
model = keras.Model([words, extra], [kind, score], name="reader")
print([layer.name for layer in model.layers], model.count_params(), model.output_shape)
model.compile("adam", {"kind": "sparse_categorical_crossentropy", "score": "mse"}, loss_weights={"kind": 1.0, "score": 0.5},
              metrics={"kind": ["accuracy"], "score": ["mae"]})
data = {"words": (np.arange(40).reshape(8, 5) * 7 % 9) * (np.arange(5) < np.arange(8)[:, None] % 4 + 2), "extra": np.cos(np.arange(16)).reshape(8, 2)}
targets = {"kind": np.arange(8) % 3, "score": np.linspace(0, 1, 8)}
history = model.fit(data, targets, batch_size=4, epochs=2, verbose=0)
print({name: round(values[-1], 3) for name, values in history.history.items()})
print(np.round(model.evaluate(data, targets, verbose=0), 3))
model.save("reader.keras")
again = keras.models.load_model("reader.keras")
print(again(data)[1].numpy().ravel().round(3))
twin = keras.models.clone_model(model)
twin.set_weights(model.get_weights())
print(twin([data["words"], data["extra"]])[0][0].numpy().round(3))
inner = keras.Model(model.inputs, model.get_layer("concatenate").output)
print(inner.name, inner([data["words"][:1], data["extra"][:1]]).numpy().round(3))

image = keras.Input((8, 8, 1))
first = Conv2D(2, 3, padding="same")(image)
both = Add()([first, Dropout(0.5)(DepthwiseConv2D(3, padding="same")(first), training=True)])
small = keras.Model(image, Dense(1)(Flatten()(MaxPooling2D()(both))))
small.summary()
small.compile("sgd", "mse")
pictures = np.sin(np.arange(256.0)).reshape(4, 8, 8, 1)
print(["%.3f" % small.train_on_batch(pictures, np.ones(4)) for _ in range(3)])
print(small.predict_on_batch(pictures).ravel().round(3))
stack = keras.Sequential([Dense(2000), Activation("relu"), Dense(1)])
stack.summary()
stack.build((None, 3))
stack.layers[0].trainable = False
stack.summary(show_trainable=True)
print(stack.weights[3], stack.weights[0].dtype, stack.weights[0].shape, len(stack.trainable_weights))
