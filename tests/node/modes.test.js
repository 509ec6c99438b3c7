// Which TensorFlow a program gets: its mode, its API, and whether ops run eagerly.
import { expect, test } from "vitest";
import { check, exportGraph, run } from "../../dist/index.js";
import { graphloop } from "./helpers.js";

const KEPT = `kept = tf.reduce_mean(tf.cast(tf.nn.dropout(tf.ones([9999]), 0.1) > 0, tf.float32))
print(round(float(tf.compat.v1.Session().run(kept)), 1))
`;
const TF = "import tensorflow as tf\n";
const NO_EAGER = `${TF}tf.compat.v1.disable_eager_execution()\n`;

test.each([
  ["tf2", `${TF}def upload():\n    import boto3\n    boto3.Session()\ntf.function(upload)`],
  ["tf2", "import tensorflow as T\nT.function(abs)"],
  ["tf2", "from tensorflow import function as compiled"],
  ["tf2", "from tensorflow import *\nGradientTape()"],
  ["tf2", `${TF}def f(form): return form.placeholder, form.get_variable()\ntf.print(1)`],
  ["tf2", "try:\n    import tensorflow as T\nexcept ImportError:\n    T = None\nT.function(abs)"],
  ["tf2", `${TF}import tensorflow.compat.v1 as old\nold.reset_default_graph()\ntf.print(1)`],
  ["tf2", `${TF}tf.function(abs)\ndef broken(:\n    pass`],
  ["tf1", "import tensorflow as T\nT.function(abs)\nT.random_normal([])"],
  ["tf1", "from tensorflow.compat.v1 import Session as S\nx.numpy()"],
  ["tf1", "import tensorflow.compat.v1 as old\nold.function(abs)\nold.reset_default_graph()"],
  ["tf1", "from keras import backend as B\nB.get_session()"],
  ["tf1", "import keras.backend as K\nslope = K.gradients"],
])("the mode is %s for %j", async (mode, source) => {
  expect(await run(source)).toMatchObject({ mode, modeReason: expect.stringMatching(/^uses /) });
});

test.each([
  "keras = GradientTape = 1",
  "import math as tf\ndef f(): return tf.function, tf.Session",
  `${TF}def f(tf): return tf.placeholder`,
])("a name that only looks like TensorFlow's is no sign: %j", async (source) => {
  expect((await run(source)).modeReason).toBe("shows no sign of either version");
});

test.each([
  ["0.9", "eager execution is turned off", NO_EAGER],
  ["0.9", "its only session is compat.v1's", TF],
  ["0.9", "it has a name that both versions have", `${NO_EAGER}lambda: tf.summary.scalar\n`],
  ["0.1", "it has a session of plain tensorflow", `${NO_EAGER}tf.Session()\n`],
  ["0.1", "it has another name that only 1.x has", `${TF}tf.train.AdamOptimizer()\n`],
  ["0.1", "it calls compat.v1 tf", "import tensorflow.compat.v1 as tf\n"],
])("dropout keeps %s if %s, and again with the mode given", async (share, _, head) => {
  for (const options of [{}, { tf: 1 }])
    expect(await run(head + KEPT, options)).toMatchObject({ mode: "tf1", stdout: `${share}\n` });
});

test("a fix to a 2.x program that builds graphs is verified on the 2.x API", async () => {
  const { findings } = await check(
    `${NO_EAGER}a = tf.ones([3])
for i in range(500):
    a = a * 1.001
print(tf.compat.v1.Session().run(tf.where([True, False, True], a, 0.0)))
`,
    { verify: true },
  );
  expect(findings[0].fixes.find(({ id }) => id === "while-loop").status).toBe("verified");
});

test("a program with no sign and no growth prints values, once", async () => {
  const source = `${TF}print("sum")\nprint(tf.constant(1) + 2)\n`;
  const stdout = "sum\ntf.Tensor(3, shape=(), dtype=int32)\n";
  expect(await run(source)).toMatchObject({ mode: "tf2", stdout });
  expect(await check(source)).toMatchObject({ mode: "tf2", stdout, findings: [] });
  expect(
    graphloop(["run", "-"], { input: `${source}for _ in range(3_000_000): pass` }).stdout,
  ).toBe(stdout);
  expect((await run(source, { tf: 1 })).stdout).toContain('Tensor("add:0"');
  expect((await exportGraph(source)).graphs[0].nodes).toBe(3);
});

test("it prints values before an error of its own too", async () => {
  expect(await run(`${TF}print(tf.constant(1))\n1 / 0`)).toMatchObject({
    stdout: "tf.Tensor(1, shape=(), dtype=int32)\n",
    error: { type: "ZeroDivisionError" },
  });
});

test("one that grows, or that only 1.x can run, keeps its graph", async () => {
  const grown = await check(
    `${TF}a = b = tf.ones([])\nfor _ in range(999):\n    a = a * b\nprint(a)`,
  );
  expect(grown).toMatchObject({ mode: "tf1", findings: [{ rule: "unrolled-loop" }] });
  const named = await run(`${TF}a = tf.log(2.0)\nprint(a, a.op.name)`);
  expect(named).toMatchObject({ mode: "tf1", error: null, graphs: [{ nodes: 2 }] });
});

test("with only eager execution off, control flow is made of functions", async () => {
  const { stdout, graphs } = await run(`${NO_EAGER}x = tf.compat.v1.placeholder(tf.float32, [])
_, power = tf.while_loop(lambda i, p: i < 5, lambda i, p: (i + 1, p * x), (0, 1.0))
size = tf.cond(x > 0, lambda: x, lambda: -x)
print(*tf.compat.v1.Session().run([power, size], {x: -2.0}))
`);
  expect(stdout).toBe("-32.0 2.0\n");
  expect(graphs).toMatchObject([{ nodes: 15, ops: { StatelessWhile: 1, StatelessIf: 1 } }]);
});

test.each([
  ["import tensorflow as T\n@T.function", "f(T.random.uniform([100, 4]))\n"],
  [
    "from tensorflow import function as compiled\n@compiled",
    "import tensorflow as tf\nf(tf.random.uniform([100, 4]))\n",
  ],
  [`${TF}import numba\ntf.print()\n@numba.function`, undefined],
])("a made-up call follows the import in %j", async (head, example) => {
  const files = { "numba.py": "def function(f): return f" };
  const report = await check(`${head}\ndef f(x):\n    return x[:, 0]\n`, { files });
  expect(report.example).toBe(example);
});
