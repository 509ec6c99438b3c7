// What Keras does here that no recording can show: its stand-in data, and what it refuses.
import { expect, test } from "vitest";
import { run } from "../../dist/index.js";

const START = `import keras
import numpy as np
import tensorflow as tf
model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
`;

test.each([
  ["keras.layers.Conv3D", "Conv3D"],
  ["keras.layers.Dense(1, lora_rank=2)", "lora_rank"],
  ["keras.layers.Dense(output_dim=1)", "units"],
  ["keras.layers.Flatten('channels_first')", "channels_first"],
  ["keras.layers.Dense(1, activation='sparsemax')", "sparsemax"],
  ["keras.metrics.RootMeanSquaredError(axis=1)", "axis"],
  ["keras.optimizers.Adam(use_ema=True)", "use_ema"],
  ["keras.ops.tril(np.eye(2), k=1)", "'k'"],
  ["model.compile('sgd', 'mse', steps_per_execution=4)", "steps_per_execution"],
  ["model.layers[0].dtype_policy", "dtype_policy"],
  ["keras.optimizers.SGD(lr=0.1)", "Keras 2 accepts this"],
  ["open('m.keras', 'w').write('PK')\nkeras.models.load_model('m.keras')", "only what this run"],
])("refuses %s", async (program, reason) => {
  const { error } = await run(START + program);
  expect(error.cause).toBe("unsupported");
  expect(error.message).toContain(reason);
});

test("stand-in data has the real shapes, and loops that train on it are cut short", async () => {
  const { stdout, notes, error } = await run(`${START}
(x, y), (tests, _) = keras.datasets.mnist.load_data()
print(x.shape, x.dtype, y.shape, tests.shape, len(set(y.tolist())))
rows = x[:4000, 0, :2].astype("float32")
model.compile("sgd", "mse")
model.fit(rows, y[:4000], verbose=0)
batches = tf.data.Dataset.from_tensor_slices(rows).batch(40)
print(int(model.optimizer.iterations), len([model(batch) for batch in batches]))
print(len(list(batches)), model.predict(batches, verbose=0).shape)
one_by_one = iter(batches)
print(len([model(next(one_by_one)) for _ in range(30)]))`);
  expect(error).toBeFalsy();
  expect(stdout).toBe(
    "(60000, 28, 28) uint8 (60000,) (10000, 28, 28) 10\n10 10\n100 (4000, 1)\n30\n",
  );
  expect(notes.join()).toContain("stand-in");
});

test("1.x's MNIST input_data is a stand-in too", async () => {
  const { stdout, notes } = await run(`import tensorflow as tf
from tensorflow.examples.tutorials.mnist import input_data
mnist = input_data.read_data_sets("data", one_hot=True)
images, labels = mnist.train.next_batch(50)
print(images.shape, labels.shape, mnist.train.num_examples, mnist.test.labels.shape)
tf.Session()`);
  expect(stdout).toBe("(50, 784) (50, 10) 55000 (10000, 10)\n");
  expect(notes.join()).toContain("stand-in");
});

test("a checkpoint restores a model that is not built yet", async () => {
  const { stdout } = await run(`${START}
path = tf.train.Checkpoint(model=model).save("saved")
fresh = keras.Sequential([keras.layers.Dense(1)])
tf.train.Checkpoint(model=fresh).restore(path)
print(float(fresh(np.ones((1, 2)))[0, 0] - model(np.ones((1, 2)))[0, 0]))`);
  expect(stdout).toBe("0.0\n");
});
