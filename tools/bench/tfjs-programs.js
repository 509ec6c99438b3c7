// The benchmark's programs as TensorFlow.js would have them. Each sets itself up, and returns the
// work to time, which gives the checksum. Gradients are written out, so that none is made in vain.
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
 * @param {any} tf
 * @param {() => any} step gives the loss before it
 * @param {number} steps
 * @returns {number} the last loss
 */
function train(tf, step, steps) {
  let loss = Number.NaN;
  for (let done = 0; done < steps; done++) loss = tf.tidy(() => step().dataSync()[0]);
  return loss;
}

/**
 * The last layer, without a bias, under the mean cross-entropy.
 * @param {any} tf
 * @param {any} features
 * @param {any} weights
 * @param {any} labels one-hot
 * @returns {{ loss: any, toFeatures: any, toWeights: any }}
 */
function classify(tf, features, weights, labels) {
  const chances = tf.softmax(tf.matMul(features, weights));
  const dy = tf.div(tf.sub(chances, labels), labels.shape[0]);
  // The backend's fast product takes no transposed operand.
  return {
    loss: tf.neg(tf.mean(tf.log(tf.sum(tf.mul(chances, labels), 1)))),
    toFeatures: tf.matMul(dy, tf.transpose(weights)),
    toWeights: tf.matMul(tf.transpose(features), dy),
  };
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
  const optimizer = tf.train.adam(1e-5, 0.9, 0.999, 1e-8);
  const step = () => {
    const hidden = tf.relu(tf.matMul(images, w1));
    const { loss, toFeatures, toWeights } = classify(tf, hidden, w2, labels);
    const toFirst = tf.matMul(tf.transpose(images), tf.mul(toFeatures, tf.step(hidden)));
    optimizer.applyGradients({ [w1.name]: toFirst, [w2.name]: toWeights });
    return loss;
  };
  return () => train(tf, step, 300);
}

/** @type {Program} */
function convTraining(tf) {
  const [images, labels, ...weights] = drawn(
    tf,
    "[rng.rand(32, 28, 28, 1), numpy.eye(10)[rng.randint(10, size=32)], *(rng.randn(*shape) * 0.05 for shape in [(3, 3, 1, 16), (3, 3, 16, 32), (1568, 10)])]",
  );
  const [k1, k2, dense] = weights.map((each) => tf.variable(each));
  const pool = { filterSize: 2, strides: 2, pad: "valid" };
  const layer = (/** @type {any} */ x, /** @type {any} */ kernel) => {
    const input = tf.relu(tf.conv2d(x, kernel, 1, "same"));
    const output = tf.maxPool(input, pool.filterSize, pool.strides, pool.pad);
    const back = (/** @type {any} */ dy) =>
      tf.mul(tf.engine().runKernel(tf.MaxPoolGrad, { dy, input, output }, pool), tf.step(input));
    return { output, back };
  };
  // The backend has no kernel for a filter's gradient, so here it is a convolution over the batch.
  const filterGradient = (/** @type {any} */ x, /** @type {any} */ dy) => {
    const sums = tf.conv2d(tf.transpose(x, [3, 1, 2, 0]), tf.transpose(dy, [1, 2, 0, 3]), 1, 1);
    return tf.transpose(sums, [1, 2, 0, 3]);
  };
  const optimizer = tf.train.sgd(0.01);
  const step = () => {
    const first = layer(images, k1);
    const second = layer(first.output, k2);
    const features = tf.reshape(second.output, [32, -1]);
    const { loss, toFeatures, toWeights } = classify(tf, features, dense, labels);
    const toSecond = second.back(tf.reshape(toFeatures, second.output.shape));
    const flipped = tf.transpose(tf.reverse(k2, [0, 1]), [0, 1, 3, 2]);
    const toFirst = first.back(tf.conv2d(toSecond, flipped, 1, "same"));
    optimizer.applyGradients({
      [k1.name]: filterGradient(images, toFirst),
      [k2.name]: filterGradient(first.output, toSecond),
      [dense.name]: toWeights,
    });
    return loss;
  };
  train(tf, step, 1);
  return () => train(tf, step, 60);
}

/** @type {Record<string, Program>} */
export const TFJS_PROGRAMS = {
  "multiply-loop": multiplyLoop,
  "mlp-training": mlpTraining,
  "conv-training": convTraining,
};
