// No all-clear for code that was not examined, and no alarm for what costs nothing.
import { describe, expect, test } from "vitest";
import { check } from "../../dist/index.js";
import { graphloop, scratchFolder } from "./helpers.js";

const OPENING = `import argparse
import tensorflow as tf
parser = argparse.ArgumentParser()
parser.add_argument("--steps", type=int, default=3)
parser.add_argument("--train", action="store_true")
args = parser.parse_args()
w = tf.Variable(1.0)
sess = tf.Session()
sess.run(w.initializer)
`;
const GROWS = "for step in range(500):\n    sess.run(tf.assign_add(w, 1.0))  # here\n";
const indented = (text) => text.replace(/^(?=.)/gm, "    ");

async function blamed(source, options) {
  const { findings } = await check(source, options);
  return findings
    .filter(({ severity }) => severity !== "info")
    .map(({ locations }) => locations.some(({ code }) => code.endsWith("# here")));
}

describe("growth is found", () => {
  test.each([
    ["behind a flag", `${OPENING}if args.train:\n${indented(GROWS)}`],
    ["in a function that nothing calls", `${OPENING}def later():\n${indented(GROWS)}`],
    [
      "in a method that nothing calls",
      `${OPENING}class A:\n    def later(self):\n${indented(indented(GROWS))}A()\n`,
    ],
    ["after an error", `${OPENING}print(1 / 0)\n${GROWS}`],
    ["after an exit", `${OPENING}import sys\nif not args.train:\n    sys.exit(0)\n${GROWS}`],
    [
      "past an except that swallowed a gap of ours",
      `${OPENING}try:\n    import no_such_module\n${indented(GROWS)}except Exception:\n    pass\n`,
    ],
    ["between runs that a flag counts", OPENING + GROWS.replace("500", "args.steps")],
    [
      "in an unrolled loop that a flag counts",
      `${OPENING}h = w\nfor t in range(args.steps):\n    h = tf.tanh(h)  # here\nsess.run(h)\n`,
    ],
  ])("%s", async (_, source) => expect(await blamed(source)).toEqual([true]));

  test("after a limit", async () => {
    const source = `${OPENING}big = "x" * 2**31\n${GROWS}`.replace(
      '"x" * 2**31',
      "sum(i for i in range(10**10))",
    );
    expect(await blamed(source, { limits: { seconds: 1 } })).toEqual([true]);
  });
});

describe("a library", () => {
  const library = (method) => `import tensorflow as tf


class Model:
    def __init__(self, sess):
        self.sess = sess
        self.x = tf.placeholder(tf.float32, [None, 2])
        self.y = self.x * tf.Variable(2.0)
        self.cache = {}

${indented(method)}`;

  test.each([
    "def slope(self, x):\n    g = tf.gradients(self.y, self.x)  # here\n    return self.sess.run(g, {self.x: x})\n",
    "def reset(self):\n    self.sess.run(tf.global_variables_initializer())  # here\n",
  ])("is at fault for what each call makes: %s", async (method) => {
    expect(await blamed(library(method))).toEqual([true]);
  });

  test("is at fault for a new tf.function in each call", async () => {
    const source = `import tensorflow as tf


def score(model, x):
    return tf.function(lambda v: model(v) * 2)(x)  # here
`;
    expect(await blamed(source)).toEqual([true]);
  });

  test("is at fault for a K.function in each call", async () => {
    const source = `from keras import backend as K


def activations(model, x):
    return K.function([model.input], [model.layers[1].output])([x])  # here
`;
    expect(await blamed(source)).toEqual([true]);
  });

  test.each([
    "def build_loss(self, labels):\n    return tf.reduce_sum(self.y - labels)\n",
    "def head(self):\n    out = tf.nn.relu(self.y)\n    self.sess.run(tf.global_variables_initializer())\n    return out\n",
    "def slope(self, x, name='a'):\n    if name not in self.cache:\n        self.cache[name] = tf.gradients(self.y, self.x)\n    return self.sess.run(self.cache[name], {self.x: x})\n",
    "def predict(self, x, symbolic=False):\n    y = self.sess.run(self.y, {self.x: x})\n    if symbolic:\n        return tf.identity(self.y)\n    return y\n",
    "def slopes(self, settings):\n    out = []\n    for k in range(settings.classes):\n        out.append(tf.gradients(self.y[:, k], self.x))\n    return out\n",
  ])("may build, or keep what it built: %s", async (method) => {
    expect(await blamed(library(method))).toEqual([]);
  });
});

test.each([
  [
    "a unit test of six turns",
    `import tensorflow as tf\nimport unittest\n\ndef test_decay():\n${indented(OPENING.slice(OPENING.indexOf("w =")) + GROWS.replace("500", "6"))}`,
  ],
  [
    "a pyramid whose height is a flag",
    `${OPENING}h = tf.ones([1, 64, 64, 3])
for level in range(args.steps):
    h = tf.nn.avg_pool(h, [1, 2, 2, 1], [1, 2, 2, 1], "SAME")
`,
  ],
  [
    "each process's own model",
    `import multiprocessing as mp
import tensorflow as tf

def work(index):
    w = tf.Variable(tf.zeros([3]))
    step = tf.train.AdamOptimizer().minimize(tf.reduce_sum(w * w))
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        sess.run(step)

for index in range(8):
    mp.Process(target=work, args=(index,)).start()
`,
  ],
  [
    "an optimizer that is run, and not built",
    `${OPENING}optimizer = tf.contrib.opt.ScipyOptimizerInterface(w * w)
for trial in range(20):
    optimizer.minimize(sess, feed_dict={})
    sess.run(w)
`,
  ],
  [
    "weights that are loaded into three networks",
    `import numpy as np
import tensorflow as tf

def load(path, session):
    layers = np.load(path).item()
    for name in layers:
        with tf.variable_scope(name, reuse=True):
            for part, data in layers[name].items():
                session.run(tf.get_variable(part).assign(data))

sess = tf.Session()
load("a.npy", sess)
load("b.npy", sess)
load("c.npy", sess)
`,
  ],
])("%s is no problem", async (_, source) => expect(await blamed(source)).toEqual([]));

test("a Saver for each checkpoint is growth between runs, even with no session in sight", async () => {
  const source =
    "w = tf.Variable(1.0)\nfor step in range(50):\n    tf.train.Saver().save(sess, 'a')\nsess.run(w)\n";
  const { findings, coverage } = await check(source);
  expect(findings.map(({ rule }) => rule)).toEqual(["op-in-loop"]);
  expect(coverage.files[0].gaps.map(({ line }) => line)).toContain(4);
});

test("an op of unknown size gives no forecast", async () => {
  const source = `${OPENING}for step in range(500):\n    sess.run(tf.contrib.image.rotate(w, step))\n`;
  const [finding] = (await check(source)).findings;
  expect(finding.message).toContain("at least");
  expect(finding.forecast).toBeUndefined();
});

describe("coverage", () => {
  const source = `${OPENING}if args.train:
    sess.run(w.initializer)
try:
    sess.run(w)
except ValueError:
    tf.reset_default_graph()
`;

  test("says which lines were run, sketched and not reached", async () => {
    const { coverage } = await check(source);
    const gaps = [
      { line: 11, sketched: true, reason: "branch" },
      { line: 15, sketched: false, reason: "handler" },
    ];
    const files = [{ file: "program.py", run: [7, 8, 9, 13], gaps }];
    expect(coverage).toEqual({ run: 4, sketched: 1, notReached: 1, files });
  });

  test("is in the summary, and --strict fails on what was not reached", () => {
    const cwd = scratchFolder({ "a.py": source, "notes.py": "print 'no tensors' +\n" });
    expect(graphloop(["check", "."], { cwd })).toMatchObject({
      status: 0,
      stdout: "",
      stderr:
        "0 problems in 1 file. Of 6 lines of TensorFlow: 4 run, 1 sketched (in a branch that was " +
        "not taken), 1 not reached (in an except clause).\n",
    });
    expect(graphloop(["check", ".", "--strict"], { cwd })).toMatchObject({
      status: 1,
      stdout: "a.py:15: not reached: it is in an except clause\n",
    });
  });

  test("has no doubt about a script that only imports TensorFlow code, unless it is alone", () => {
    const cwd = scratchFolder({
      "model.py": "import tensorflow as tf\ndef double(x):\n    return tf.multiply(x, 2)\n",
      "version.py": "import model\nprint(1)\n",
    });
    const statusOf = (path) => graphloop(["check", path, "--strict"], { cwd }).status;
    expect([statusOf("."), statusOf("version.py")]).toEqual([0, 1]);
  });

  test("counts a module's line as run if any script ran it", () => {
    const cwd = scratchFolder({
      "model.py": "import tensorflow as tf\ndef double(x):\n    return tf.multiply(x, 2)\n",
      "main.py": "from model import double\nprint(double(3))\n",
    });
    const { coverage } = JSON.parse(
      graphloop(["check", ".", "--json", "--strict"], { cwd }).stdout,
    );
    expect(coverage).toEqual({ run: 1, sketched: 0, notReached: 0, gaps: [] });
  });
});

test("a healthy script that is merely slow ends early, and passes", () => {
  const input = `${OPENING}step = tf.assign_add(w, 1.0)\nfor i in range(10**10):\n    sess.run(step)\nprint(sess.run(w))\n`;
  const { status, stdout } = graphloop(["check", "-", "--json"], { input });
  expect([status, JSON.parse(stdout).error.message]).toEqual([0, expect.stringContaining("early")]);
});
