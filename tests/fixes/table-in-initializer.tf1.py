import os

os.environ["TF_USE_LEGACY_KERAS"] = "1"
import numpy as np
import tensorflow as tf

tf.reset_default_graph()
vectors = np.sin(np.arange(32000) * 0.01).reshape(4000, 8)
model = tf.keras.Sequential([
    tf.keras.layers.Embedding(4000, 8, embeddings_initializer=tf.keras.initializers.Constant(vectors)),
])
print("%.4f" % model.predict(np.array([[1, 50, 3999]])).sum())
