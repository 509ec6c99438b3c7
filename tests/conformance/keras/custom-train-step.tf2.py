import keras
import numpy as np
import tensorflow as tf

keras.utils.set_random_seed(4)


@keras.saving.register_keras_serializable()
class Sampling(keras.layers.Layer):
    def __init__(self, weight=0.1, **kwargs):
        super().__init__(**kwargs)
        self.weight = weight
        self.seeds = keras.random.SeedGenerator(7)

    def call(self, inputs, training=False):
        mean, spread = inputs
        self.add_loss(self.weight * keras.ops.mean(mean**2))
        return mean + spread * keras.random.normal(keras.ops.shape(mean), seed=self.seeds) if training else mean


class Coder(keras.Model):
    def __init__(self):
        super().__init__()
        self.heads = [keras.layers.Dense(2) for _ in range(2)]
        self.parts = {"sample": Sampling(0.2)}
        self.parts["decode"] = keras.Sequential([keras.layers.Dense(4, activation="sigmoid")])
        self.tracker = keras.metrics.Mean(name="total")

    @property
    def metrics(self):
        return [self.tracker]

    def call(self, x):
        return self.parts["decode"](self.parts["sample"]([head(x) for head in self.heads]))

    def train_step(self, x):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(keras.losses.binary_crossentropy(x, self(x, training=True))) + sum(self.losses)
        self.optimizer.apply(tape.gradient(loss, self.trainable_weights), self.trainable_weights)
        self.tracker.update_state(loss)
        return {"total": self.tracker.result()}


x = (np.sin(np.arange(80) * 1.7).reshape(20, 4) > 0).astype("float32")
coder = Coder()
coder.compile(optimizer=keras.optimizers.AdamW(0.05))
print(np.round(coder.fit(tf.data.Dataset.from_tensor_slices(x).batch(8), epochs=3, verbose=0).history["total"], 3))
print([weight.path for weight in coder.weights], len(coder.variables))
coder.save_weights("coder.weights.h5")
fresh = Coder()
fresh(x)
fresh.load_weights("coder.weights.h5")
print(fresh(x[:1]).numpy().round(3), len(fresh.losses))


def batches():
    while True:
        for start in range(0, 20, 5):
            yield x[start : start + 5, :3], x[start : start + 5, 3]


class Pieces(keras.utils.PyDataset):
    def __len__(self):
        return 2

    def __getitem__(self, index):
        return x[index::2, :3], x[index::2, 3]


judge = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, activation="sigmoid")])
judge.compile("adagrad", "binary_crossentropy", metrics=["accuracy", keras.metrics.AUC(), keras.metrics.Precision()])
for history in (
    judge.fit(batches(), steps_per_epoch=3, epochs=2, verbose=0),
    judge.fit(Pieces(), epochs=2, shuffle=False, verbose=0),
    judge.fit(x[:, :3], x[:, 3], class_weight={0: 1.0, 1: 3.0}, verbose=0),
):
    print({name: round(values[-1], 3) for name, values in history.history.items()})
print(judge.metrics_names, judge.predict(np.tile(x[:, :3], (4, 1)), verbose=0).shape)
judge.save_weights("judge.weights.h5")
other = keras.models.model_from_json(judge.to_json())
other.load_weights("judge.weights.h5")
print(other(x[:2, :3]).numpy().round(3))
