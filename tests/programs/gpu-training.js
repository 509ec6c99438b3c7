// Layers, optimizers, random ops and whole training steps for WebGPU, small enough for a software
// adapter. Each line of output is a list, as `expectSameNumbers` takes it.
import { showing } from "./gpu-ops.js";

/** An expression of some tensors, joined with its gradients by them. */
function withGradients(expression, ...shapes) {
  const names = ["a", "b"].slice(0, shapes.length).join(", ");
  const tensors = shapes.map((shape) => `wave(${shape}) + 1.5`).join(", ");
  const parts = `[y] + tf.gradients(y, [${names}], wave(*y.shape.as_list()) + 1.5)`;
  const joined = `tf.concat([tf.reshape(t, [-1]) for t in ${parts}], 0)`;
  return `(lambda ${names}: (lambda y: ${joined})(${expression}))(${tensors})`;
}

const IMAGES = "3, 11, 9, 3";

const OPTIMIZERS = `import numpy as np
import tensorflow as tf

start = np.sin(np.arange(40 * 30.0)).reshape(40, 30).astype("float32")
train = tf.train
for make in [
    lambda: train.GradientDescentOptimizer(0.1),
    lambda: train.MomentumOptimizer(0.1, 0.9),
    lambda: train.MomentumOptimizer(0.1, 0.9, use_nesterov=True),
    lambda: train.AdamOptimizer(0.1),
    lambda: train.RMSPropOptimizer(0.1, momentum=0.5),
    lambda: train.RMSPropOptimizer(0.1, centered=True),
    lambda: train.AdagradOptimizer(0.1),
    lambda: train.AdadeltaOptimizer(1.0),
]:
    for is_resource, is_sparse in [(False, False), (True, False), (False, True), (True, True)]:
        with tf.Graph().as_default(), tf.Session() as sess:
            v = tf.Variable(start, use_resource=is_resource)
            used = tf.gather(v, [3, 39, 3, 0, 7, 8, 9, 20, 21, 22]) if is_sparse else v
            step = make().minimize(tf.reduce_sum(tf.square(used - 3.0)))
            sess.run(tf.global_variables_initializer())
            for _ in range(3):
                sess.run(step)
            print((sess.run(v).ravel()[::29] + 2).tolist())
`;

const DRAWS = `import tensorflow as tf

tf.set_random_seed(3)
size = tf.placeholder_with_default(333, [])
sess = tf.Session()
for draw in [
    tf.random.uniform([size, 3], seed=1),
    tf.random.uniform([size]),
    tf.random.normal([size]) + 8,
    tf.random.truncated_normal([size, 5]) + 8,
    tf.random.uniform([size], -2**31, 2**31 - 1, tf.int32),
    tf.random.stateless_uniform([size], [1, 2]),
    tf.random.stateless_normal([size], [1, 2]) + 8,
    tf.random.stateless_truncated_normal([size], [1, 2]) + 8,
    tf.random.stateless_uniform([size], [1, 2], -5, 9, tf.int32),
    tf.nn.dropout(tf.ones([size]), rate=0.3),
]:
    # A draw on the CPU comes between two on the device, and all share one stream.
    for count in [333, 5, 257]:
        print(sess.run(draw, {size: count}).ravel().tolist())
`;

export const LAYERS = {
  convolutions: showing([
    withGradients('tf.nn.conv2d(a, b, 1, "SAME")', IMAGES, "3, 3, 3, 70"),
    withGradients('tf.nn.conv2d(a, b, [1, 2, 3, 1], "SAME")', IMAGES, "4, 2, 3, 5"),
    withGradients('tf.nn.conv2d(a, b, 1, "VALID", dilations=[1, 2, 3, 1])', IMAGES, "2, 3, 3, 4"),
    withGradients("tf.nn.conv2d(a, b, 2, [[0, 0], [3, 1], [0, 2], [0, 0]])", IMAGES, "2, 2, 3, 4"),
    withGradients('tf.nn.depthwise_conv2d(a, b, [1, 2, 2, 1], "SAME")', IMAGES, "3, 2, 3, 4"),
  ]),
  "pools and normalisation": showing([
    withGradients('tf.nn.max_pool2d(a, 2, 2, "VALID")', IMAGES),
    withGradients('tf.nn.max_pool2d(tf.minimum(a, 2.0), [3, 4], [2, 1], "SAME")', IMAGES),
    withGradients('tf.nn.avg_pool2d(a, [3, 2], [2, 3], "SAME")', IMAGES),
    withGradients('tf.nn.avg_pool2d(a, 40, 1, "SAME")', IMAGES),
    withGradients("tf.nn.lrn(a, 2, 1.5, 0.01, 0.75)", "2, 5, 4, 7"),
    "tf.nn.batch_normalization(cube, *tf.nn.moments(cube, [0, 1]), 3.0, 0.5, 1e-3)",
  ]),
  "softmax and losses": showing([
    withGradients("tf.nn.softmax(a)", "70, 10"),
    withGradients("tf.nn.softmax(a * 9)", "3, 1001"),
    "tf.nn.log_softmax(cube * 50) - 1",
    withGradients("tf.nn.softmax_cross_entropy_with_logits_v2(b / 37, a)", "70, 37", "70, 37"),
    withGradients(
      "tf.nn.sparse_softmax_cross_entropy_with_logits(labels=np.arange(70) % 37, logits=a)",
      "70, 37",
    ),
    "tf.nn.in_top_k(v, np.arange(70) % 39 - 1, 9)",
  ]),
  optimizers: OPTIMIZERS,
  "random ops": DRAWS,
};

export const STEPS = {
  "an MLP's step under Adam": `import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
images, labels = rng.rand(32, 50).astype("float32"), rng.randint(10, size=32)
x, y = tf.placeholder(tf.float32, [None, 50]), tf.placeholder(tf.int64, [None])
w1 = tf.Variable(rng.randn(50, 40).astype("float32") * 0.1)
w2 = tf.Variable(rng.randn(40, 10).astype("float32") * 0.1)
logits = tf.matmul(tf.nn.dropout(tf.nn.relu(tf.matmul(x, w1)), rate=0.2, seed=1), w2)
loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=y, logits=logits))
accuracy = tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, 1), y), tf.float32))
step = tf.train.AdamOptimizer(0.01).minimize(loss)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(5):
        print([float(each) for each in sess.run([loss, accuracy, step], {x: images, y: labels})[:2]])
`,
  "a convolutional step over a dataset": `import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
data = rng.rand(16, 8, 8, 1).astype("float32"), rng.randint(10, size=16)
shapes = [(3, 3, 1, 8), (3, 3, 8, 16), (2 * 2 * 16, 10)]
weights = [tf.Variable(rng.randn(*shape).astype("float32") * 0.2) for shape in shapes]

@tf.function
def step(x, labels):
    with tf.GradientTape() as tape:
        for kernel in weights[:2]:
            x = tf.nn.max_pool2d(tf.nn.relu(tf.nn.conv2d(x, kernel, 1, "SAME")), 2, 2, "VALID")
        logits = tf.matmul(tf.reshape(x, [4, -1]), weights[2])
        loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))
    for weight, gradient in zip(weights, tape.gradient(loss, weights)):
        weight.assign_sub(0.1 * gradient)
    return loss

print([float(step(*batch)) for batch in tf.data.Dataset.from_tensor_slices(data).batch(4)])
`,
  "a Keras fit": `import keras
import numpy as np
from keras import layers

keras.utils.set_random_seed(1)
rng = np.random.RandomState(0)
model = keras.Sequential([
    keras.Input((20,)),
    layers.Dense(16, activation="relu"),
    layers.BatchNormalization(),
    layers.Dropout(0.2),
    layers.Dense(5, activation="softmax"),
])
model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
x, y = rng.rand(512, 20).astype("float32"), rng.randint(5, size=512)
history = model.fit(x, y, batch_size=256, epochs=2, verbose=0).history
print(history["loss"] + history["accuracy"])
`,
};

/** Each way in which a dataset can reach a variable, just after the device has changed it. */
export const DATASETS = `import tensorflow as tf

level = tf.Variable(tf.ones([1000]))
lower = tf.function(lambda: level.assign(level * 0.5).shape[0])
counts = tf.data.Dataset.range(1, 4).map(lambda i: tf.cast(i, tf.float32))
scaled = counts.map(lambda i: i * level[0]).batch(1)

@tf.function
def total(dataset):
    level.assign(level * 0.5)
    return dataset.reduce(0.0, lambda t, x: t + tf.reduce_sum(x) + level[1])

@tf.function
def following(iterator):
    level.assign(level * 0.5)
    return next(iterator)

for element in scaled:
    lower()
    print(element.numpy().tolist())
iterator = iter(counts.flat_map(lambda i: scaled))
print([float(total(counts)), float(total(scaled)), float(following(iterator)[0])])
lower()
print([float(counts.reduce(0.0, lambda t, x: t + x * level[1]))])
`;

/** Arguments that only a run can find fault with. */
export const BAD_ARGUMENTS = `import numpy as np
import tensorflow as tf

def unknown(value):
    return tf.placeholder_with_default(value, None)

x, images = unknown(tf.ones([30, 10])), unknown(tf.ones([2, 8, 8, 3]))
v = tf.Variable(tf.ones([30, 10]))
sess = tf.Session()
sess.run(v.initializer)
for tensor in [
    tf.nn.sparse_softmax_cross_entropy_with_logits(labels=np.arange(30), logits=x),
    tf.raw_ops.SoftmaxCrossEntropyWithLogits(features=x, labels=unknown(tf.ones([30, 9])))[0],
    tf.nn.conv2d(images, unknown(tf.ones([3, 3, 2, 4])), 1, "SAME"),
    tf.nn.conv2d(images, unknown(tf.ones([9, 9, 3, 4])), 1, "VALID"),
    tf.nn.conv2d_transpose(images, tf.ones([3, 3, 3, 3]), [2, 9, 9, 3], 1, "SAME"),
    tf.nn.max_pool2d(x, 2, 2, "SAME"),
    tf.matmul(images, unknown(tf.ones([3, 1, 3, 3]))),
    tf.pad(x, unknown([[1, -1], [0, 0]])),
    tf.split(x, 4)[0],
    tf.split(x, unknown([20, 20]), num=2)[0],
    tf.unstack(x, 7)[0],
    tf.stack([x, images]),
    tf.reverse(x, unknown([0, 0])),
    tf.where(unknown([True] * 10), x, x),
    tf.argmax(x, unknown(2)),
    tf.unsorted_segment_sum(x, np.arange(30), 5),
    tf.random.uniform([300], unknown(5), 5, tf.int32),
    tf.raw_ops.ApplyGradientDescent(var=v, alpha=0.1, delta=images),
]:
    try:
        sess.run(tensor)
        print("no error")
    except tf.errors.OpError as error:
        print(type(error).__name__, error.message)
`;
