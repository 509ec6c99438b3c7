import numpy as np
import tensorflow as tf

OPTIMIZERS = {
    "SGD": lambda **clip: tf.optimizers.SGD(0.1, **clip),
    "momentum": lambda **clip: tf.optimizers.SGD(0.1, 0.9, nesterov=True, **clip),
    "Adam": lambda **clip: tf.optimizers.Adam(0.1, **clip),
    "amsgrad": lambda **clip: tf.optimizers.AdamW(0.1, 0.1, amsgrad=True, **clip),
    "RMSprop": lambda **clip: tf.optimizers.RMSprop(0.1, **clip),
    "centered": lambda **clip: tf.optimizers.RMSprop(0.1, momentum=0.5, centered=True, **clip),
    "Adagrad": lambda **clip: tf.optimizers.Adagrad(0.1, **clip),
}
for name, make in OPTIMIZERS.items():
    for clip in {}, {"clipvalue": 3.0}, {"clipnorm": 2.0}, {"global_clipnorm": 2.0}:
        table = tf.Variable(np.arange(1, 9, dtype="float32").reshape(4, 2))
        scale = tf.Variable(1.0)
        optimizer = make(**clip)
        for ids in [1, 1, 3], [0, 1, 0], [3, 3, 3]:
            with tf.GradientTape() as tape:
                loss = tf.reduce_sum(tf.square(scale * tf.nn.embedding_lookup(table, ids)))
            optimizer.apply_gradients(zip(tape.gradient(loss, [table, scale]), [table, scale]))
        print(name, *clip, table.numpy()[:, 1], scale.numpy())
