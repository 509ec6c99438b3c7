import keras
import numpy as np

keras.utils.set_random_seed(2)
x = np.sin(np.arange(150) * 0.61).reshape(50, 3)
y = x @ np.array([1.0, -2.0, 0.5])


def network():
    return keras.Sequential([
        keras.Input((3,)),
        keras.layers.Dense(4, activation="tanh", kernel_regularizer="l2", kernel_constraint=keras.constraints.MaxNorm(1.0)),
        keras.layers.BatchNormalization(),
        keras.layers.Dropout(0.2),
        keras.layers.Dense(1, activity_regularizer=keras.regularizers.L1(0.01)),
    ])


for optimizer in "rmsprop", keras.optimizers.Nadam(0.01), keras.optimizers.Adadelta(1.0), keras.optimizers.Adamax(0.02), keras.optimizers.Lion(0.01):
    model = network()
    model.compile(optimizer, "huber", metrics=["mae", keras.metrics.RootMeanSquaredError()])
    history = model.fit(x, y, batch_size=16, epochs=2, validation_split=0.2, verbose=0)
    print(model.optimizer.name, {name: round(values[-1], 3) for name, values in history.history.items()})


class Watcher(keras.callbacks.Callback):
    def on_train_batch_end(self, batch, logs=None):
        if batch == 1:
            print("batch", sorted(logs), "%.3f" % logs["loss"])

    def on_train_end(self, logs=None):
        print("end", list(logs), self.params)


model = network()
model.compile(keras.optimizers.SGD(0.15, momentum=0.9), "mse")
callbacks = [
    Watcher(),
    keras.callbacks.ReduceLROnPlateau(patience=1, factor=0.5, verbose=1),
    keras.callbacks.EarlyStopping(patience=2, restore_best_weights=True, verbose=1),
    keras.callbacks.ModelCheckpoint("best.keras", save_best_only=True),
]
history = model.fit(x, y, batch_size=25, epochs=12, validation_data=(x[:10], y[:10]), callbacks=callbacks, verbose=0)
print(history.epoch, history.history["learning_rate"])
best = keras.models.load_model("best.keras")
print("%.3f %.3f" % (best.evaluate(x, y, verbose=0), model.evaluate(x, y, verbose=0)), int(best.optimizer.iterations))
