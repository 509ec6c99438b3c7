// The benchmark's programs as TensorFlow.js would have them. Each sets itself up, and returns the
// work to time, which gives the checksum.
import { execFileSync } from "node:child_process";
import { tensorflowPython } from "../lib/tensorflow.js";

/** @typedef {(tf: any) => () => number} Program */

/**
 * The arrays that the Python program draws.
 * @param {any} tf
 * @param {string} draws a Python list, in terms of `rng`
 * @returns {any[]} tensors
 */
function drawn(tf, draws) {
  const source = `import json, numpy
rng = numpy.random.RandomState(0)
print(json.dumps([array.tolist() for array in ${draws}]))`;
  const text = execFileSync(tensorflowPython(), ["-c", source], { maxBuffer: 2 ** 26 });
  return JSON.parse(String(text)).map((/** @type {unknown} */ array) => tf.tensor(array));
}

/**
 * @param {any} optimizer
 * @param {() => any} loss
 * @param {number} steps
 * @returns {number} the loss before the last step
 */
function train(optimizer, loss, steps) {
  let value = Number.NaN;
  for (let step = 0; step < steps; step++) {
    const cost = optimizer.minimize(loss, true);
    [value] = cost.dataSync();
    cost.dispose();
  }
  return value;
}

/**
 * Left to itself, TensorFlow.js also works out the gradient of the images, which nothing needs.
 * @param {any} tf
 * @param {(weights: any) => any} layer
 * @param {(dy: any) => any} gradient of its weights
 * @returns {(weights: any) => any}
 */
function firstLayer(tf, layer, gradient) {
  return tf.customGrad((/** @type {any} */ weights) => ({
    value: layer(weights),
    gradFunc: gradient,
  }));
}

/** @type {Program} */
function multiplyLoop(tf) {
  const decay = tf.tensor(Array.from({ length: 1000 }, (_, i) => 1 - (i % 4) / 2 ** 20));
  let level = tf.ones([1000]);
  return () => {
    for (let step = 0; step < 1e6; step++) {
      const next = tf.mul(level, decay);
      level.dispose();
      level = next;
    }
    return tf.sum(level).dataSync()[0];
  };
}

/** @type {Program} */
function mlpTraining(tf) {
  const [images, labels, ...weights] = drawn(
    tf,
    "[rng.rand(128, 784), numpy.eye(10)[rng.randint(10, size=128)], rng.randn(784, 256) * 0.05, rng.randn(256, 10) * 0.05]",
  );
  const [w1, w2] = weights.map((each) => tf.variable(each));
  // The backend's fast product takes no transposes, so this one is made beforehand.
  const transposed = tf.transpose(images);
  const hidden = firstLayer(
    tf,
    (w) => tf.matMul(images, w),
    (dy) => tf.matMul(transposed, dy),
  );
  const loss = () => tf.losses.softmaxCrossEntropy(labels, tf.matMul(tf.relu(hidden(w1)), w2));
  return () => train(tf.train.adam(1e-5, 0.9, 0.999, 1e-8), loss, 300);
}

/** @type {Program} */
function convTraining(tf) {
  const [images, labels, ...weights] = drawn(
    tf,
    "[rng.rand(32, 28, 28, 1), numpy.eye(10)[rng.randint(10, size=32)], *(rng.randn(*shape) * 0.05 for shape in [(3, 3, 1, 16), (3, 3, 16, 32), (1568, 10)])]",
  );
  const [k1, k2, dense] = weights.map((each) => tf.variable(each));
  // The backend has no kernel for a filter's gradient, so here it is a convolution over the batch.
  const filterGradient = (/** @type {any} */ x, /** @type {any} */ dy) => {
    const sums = tf.conv2d(tf.transpose(x, [3, 1, 2, 0]), tf.transpose(dy, [1, 2, 0, 3]), 1, 1);
    return tf.transpose(sums, [1, 2, 0, 3]);
  };
  const first = firstLayer(
    tf,
    (kernel) => tf.conv2d(images, kernel, 1, "same"),
    (dy) => filterGradient(images, dy),
  );
  // The gradient of its input is quicker as a convolution too.
  const second = tf.customGrad(
    (/** @type {any} */ x, /** @type {any} */ kernel, /** @type {any} */ save) => {
      save([x, kernel]);
      return {
        value: tf.conv2d(x, kernel, 1, "same"),
        gradFunc: (/** @type {any} */ dy, /** @type {any[]} */ saved) => [
          tf.conv2d(dy, tf.transpose(tf.reverse(saved[1], [0, 1]), [0, 1, 3, 2]), 1, "same"),
          filterGradient(saved[0], dy),
        ],
      };
    },
  );
  const pooled = (/** @type {any} */ x) => tf.maxPool(tf.relu(x), 2, 2, "valid");
  const loss = () => {
    const features = tf.reshape(pooled(second(pooled(first(k1)), k2)), [32, -1]);
    return tf.losses.softmaxCrossEntropy(labels, tf.matMul(features, dense));
  };
  const optimizer = tf.train.sgd(0.01);
  train(optimizer, loss, 1);
  return () => train(optimizer, loss, 60);
}

/** @type {Record<string, Program>} */
export const TFJS_PROGRAMS = {
  "multiply-loop": multiplyLoop,
  "mlp-training": mlpTraining,
  "conv-training": convTraining,
};
