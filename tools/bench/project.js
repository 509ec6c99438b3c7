// How `check` scales with the findings in a file, and with the files in a project.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ROOT, SetupError } from "../lib/shell.js";
import { duration, figure, median, PLAIN_ENVIRONMENT, printTable, timeCommand } from "./measure.js";

const RUNS = 3;
const MODELS = 100;
const UTILITIES = 58;

/** @type {<T>(length: number, make: (index: number) => T) => T[]} */
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

/**
 * @param {number} count
 * @returns {number} the seconds that a file of so many unrolled loops takes
 */
function timeFindings(count) {
  const loop = (/** @type {number} */ n) =>
    `x${n} = tf.ones([4])\nfor i in range(40):\n    x${n} = x${n} * 0.5\n`;
  const source = `import tensorflow as tf\n${times(count, loop).join("")}tf.Session().run(x0)\n`;
  return median(
    times(RUNS, () => {
      const { report, seconds } = timeCommand(["check", "-"], source);
      if (report.findings.length !== count) throw new SetupError(`${count} findings were due.`);
      return seconds;
    }),
  );
}

const model = (/** @type {number} */ n) => `import numpy as np
import tensorflow as tf
from ..util.scale${n % UTILITIES} import scaled


class Model${n}:
    def __init__(self, sess, width=8):
        self.sess = sess
        self.x = tf.placeholder(tf.float32, [None, width])
        h = self.x
        for size in (16, 16, 1):
            w = tf.Variable(tf.random_normal([int(h.shape[1]), size]))
            h = tf.tanh(tf.matmul(h, w))
        self.y = h
        self.step = tf.train.AdamOptimizer().minimize(tf.reduce_mean(h * h))
        self.slopes = tf.gradients(self.y, self.x)

    def fit(self, batches):
        for batch in batches:
            self.sess.run(self.step, {self.x: scaled(batch)})

    def predict(self, x):
        return np.argmax(self.sess.run(self.y, {self.x: scaled(x)}), axis=0)

    def slope(self, x):
        return self.sess.run(${n % 10 === 0 ? "tf.gradients(self.y, self.x)" : "self.slopes"}, {self.x: x})
`;

const script = (/** @type {number} */ n) => `import tensorflow as tf
import a_loader
from zoo.models import Model${n}

with tf.Session() as sess:
    model = Model${n}(sess)
    sess.run(tf.global_variables_initializer())
    for epoch in range(10):
        model.fit(a_loader.batches())
        print(model.predict(a_loader.held_out()))
`;

/** @returns {[string, string][]} 260 files: a library whose package imports all of it, and its users */
function projectFiles() {
  const imports = times(MODELS, (n) => `from .model${n} import Model${n}\n`).join("");
  /** @type {(length: number, path: string, text: (n: number) => string) => [string, string][]} */
  const many = (length, path, text) => times(length, (n) => [`${path}${n}.py`, text(n)]);
  return [
    ["zoo/__init__.py", ""],
    ["zoo/models/__init__.py", imports],
    ...many(MODELS, "zoo/models/model", model),
    ...many(UTILITIES, "zoo/util/scale", (n) => `def scaled(x):\n    return x / ${n + 1}\n`),
    ...many(MODELS, "examples/train", script),
  ];
}

/**
 * @param {string} cwd
 * @returns {string[]} the CPU time and the wall time of checking it
 */
function timeProject(cwd) {
  const tellCpu =
    'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.cpuUsage())))';
  const command = ["--import", tellCpu, join(ROOT, "dist/cli.js"), "check", ".", "--quiet"];
  const started = performance.now();
  const ran = spawnSync(process.execPath, command, {
    cwd,
    env: PLAIN_ENVIRONMENT,
    encoding: "utf8",
  });
  const seconds = (performance.now() - started) / 1000;
  const found = ran.stdout.match(/ warning\[/g)?.length;
  if (found !== MODELS / 10)
    throw new SetupError(`The project gave ${found} warnings: ${ran.stderr}`);
  const { user, system } = JSON.parse(ran.stderr.trim().split("\n").at(-1) ?? "");
  return [duration((user + system) / 1e6), duration(seconds)];
}

/** @returns {void} */
export function project() {
  const [few, many] = [timeFindings(50), timeFindings(200)];
  printTable(
    ["50 findings in a file", "200", "Ratio"],
    [[duration(few), duration(many), `${figure(many / few)}x`]],
  );
  const folder = mkdtempSync(join(tmpdir(), "graphloop-"));
  try {
    const files = projectFiles();
    for (const [path, text] of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    console.log();
    printTable(
      ["Files", "CPU time", "Wall time"],
      [[String(files.length), ...timeProject(folder)]],
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}
