// A forecast from a short run is held to the graph that a longer run really builds.
import { expect, test } from "vitest";
import { check, run } from "../../dist/index.js";

const LIMIT = 2 ** 31;
const START = "import numpy as np\nimport tensorflow as tf\nsess = tf.Session()\n";

/** The size after `turns`, from two longer runs. A name's digits add a little with each doubling. */
async function bytesAt(program, turns, longer, power) {
  const sizeAfter = async (count) => {
    const { error, graphs } = await run(program(count));
    expect(error).toBe(null);
    return Math.max(...graphs.map(({ bytes }) => bytes));
  };
  const [tenth, whole] = [await sizeAfter(longer / 10), await sizeAfter(longer)];
  if (power !== 1) return whole * (turns / longer) ** power;
  const [early, late] = [tenth / (longer / 10), whole / longer];
  return turns * (late + Math.max(0, late - early) * Math.log10(turns / longer));
}

test.each([
  [
    "an op in every step",
    (n) => `${START}x = tf.ones([])\nfor i in range(${n}):\n    sess.run(x * 2)\n`,
    [50, 3000],
  ],
  [
    "ops in every 100th step",
    (n) =>
      `${START}x = tf.ones([])\nfor i in range(${n}):\n    sess.run(x)\n    if i % 100 == 0:\n        sess.run(x * 2)\n`,
    [1250, 100_000],
  ],
  [
    "a small op in every step, and a large one in every 50th",
    (n) =>
      `${START}x = tf.ones([])\nfor i in range(${n}):\n    sess.run(-x)\n    if i % 50 == 49:\n        sess.run(x + np.arange(5000, dtype="float32"))\n`,
    [200, 5000],
  ],
  [
    "an unrolled chain",
    (n) => `${START}x = w = tf.ones([])\nfor i in range(${n}):\n    x = x * w\n`,
    [200, 200_000],
  ],
  [
    "an unrolled loop that is trained",
    (n) =>
      `${START}w = tf.Variable(np.ones((4, 4), "float32"))\nh = tf.placeholder(tf.float32, [None, 4])\nfor i in range(${n}):\n    h = tf.tanh(h @ w + 0.1)\ntf.train.AdamOptimizer().minimize(tf.reduce_sum(h))\n`,
    [100, 5000],
  ],
  [
    "a trace with a tape around its loop",
    (n) =>
      `import tensorflow as tf\nw = tf.Variable(1.0)\n@tf.function\ndef f(h):\n    with tf.GradientTape() as tape:\n        for i in range(${n}):\n            h = tf.sin(h * w)\n    return tape.gradient(h, w)\nf.get_concrete_function(tf.TensorSpec([None]))\n`,
    [100, 5000],
  ],
  [
    "an initializer of all the variables so far",
    (n) =>
      `${START}for i in range(${n}):\n    v = tf.Variable(0.0)\n    tf.global_variables_initializer()\n    sess.run(v.initializer)\n`,
    [60, 500, 2],
  ],
])("the forecast for %s is within a fifth", async (_, program, [short, longer, power = 1]) => {
  const [{ forecast }] = (await check(program(short))).findings;
  const reached = await bytesAt(program, forecast.turn, longer, power);
  expect(Math.abs((reached / LIMIT) ** (1 / power) - 1)).toBeLessThan(0.2);
});

test("a forecast names the turn at which a longer run passes 2 GB, with what was there before", async () => {
  const program = (n) =>
    `${START}rows = np.arange(2**22, dtype="float32")\nfixed = [tf.constant(rows) for _ in range(2)]\nx = tf.ones([])\nfor i in range(${n}):\n    sess.run(x)\n    if i % 10 == 0:\n        tf.constant(rows)\n`;
  const { findings } = await check(program(120));
  const { turn, measuredTurns } = findings.find(({ rule }) => rule === "op-in-loop").forecast;
  expect(measuredTurns).toBe(111);
  const bytesAfter = async (n) =>
    (await run(program(n), { limits: { memoryBytes: 3 * 2 ** 30 } })).memory.graphBytes;
  expect(await bytesAfter(turn - 10)).toBeLessThan(LIMIT);
  expect(await bytesAfter(turn + 10)).toBeGreaterThan(LIMIT);
});

test("growth that has stopped has no forecast", async () => {
  const source = `${START}ops = {}\nfor i in range(400):\n    if i % 20 not in ops:\n        ops[i % 20] = tf.constant(i)\n    sess.run(ops[i % 20])\n`;
  const [finding] = (await check(source)).findings;
  expect([finding.severity, finding.forecast]).toEqual(["info", undefined]);
});

test("a node is dearer once its graph has run, and one made after that is not", async () => {
  const chain = "for _ in range(1000):\n    x = -x\n";
  const memoryOf = async (source) => (await run(source)).memory.tensorflowBytes;
  const start = `${START}x = tf.placeholder(tf.float32)\n`;
  const built = (await memoryOf(start + chain)) / 1001;
  const ran = (await memoryOf(`${start}${chain}sess.run(x, {x: 1})\n`)) / 1001;
  expect(ran / built).toBeGreaterThan(2.5);
  expect(await memoryOf(`${start}${chain}sess.run(x, {x: 1})\n${chain}`)).toBe(
    1001 * ran + 1000 * built,
  );

  const traced = `import tensorflow as tf\n@tf.function\ndef f(x):\n    for _ in range(999):\n        x = -x\n    return x\ng = f.get_concrete_function(tf.TensorSpec([]))\n`;
  expect(await memoryOf(traced)).toBe(1001 * built);
  expect(await memoryOf(`${traced}g(tf.ones([]))\n`)).toBe(1001 * ran);
});
