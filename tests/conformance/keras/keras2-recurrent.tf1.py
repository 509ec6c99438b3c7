import os
os.environ["TF_USE_LEGACY_KERAS"] = "1"
import numpy as np
import tensorflow as tf

layers = tf.keras.layers
model = tf.keras.Sequential([
    layers.Embedding(6, 3, mask_zero=True, input_length=4),
    layers.GRU(3, return_sequences=True),
    layers.TimeDistributed(layers.Dense(6, activation="softmax")),
])
model.set_weights([np.cos(np.arange(w.size) * 1.1).reshape(w.shape) * 0.6 for w in model.get_weights()])
model.compile("adam", "sparse_categorical_crossentropy", ["acc"])
x = np.array([[1, 2, 3, 0], [4, 5, 0, 0], [2, 2, 1, 5]])
print(np.round(model.fit(x, x[..., None], epochs=3, shuffle=False, verbose=0).history["loss"], 3))
model.save("tagger.h5")
tf.keras.backend.clear_session()
print(tf.keras.models.load_model("tagger.h5").predict(x)[0, 1].round(3), tf.keras.backend.get_session().graph is tf.get_default_graph())
