// Each error says what kind of thing caused it, and that decides whether the program is sketched.
import { expect, test } from "vitest";
import { check, run } from "../../dist/index.js";

const HEAD = "import glob, os, sys\nimport tensorflow as tf\nsess = tf.Session()\ntf.Variable(1)\n";

test.each([
  ["program", "1 / 0"],
  ["program", "raise ValueError('graphloop does not support this')"],
  ["program", "raise NotImplementedError('later')"],
  ["program", "argv = environ = restore = []\nargv[len(environ + restore)]"],
  ["program", "def f():\n    x += 1\nf()"],
  ["program", "import numpy\nnumpy.array(tf.ones([2]))"],
  ["program", "sess.runn"],
  ["unsupported", "sess.partial_run"],
  ["unsupported", "tf.FIFOQueue"],
  ["unsupported", "import threading"],
  ["unsupported", "import urllib.request"],
  ["unsupported", "tf.ones([1] * 9)"],
  ["unsupported", "tf.einsum('i,i,i', *[tf.ones([2])] * 3)"],
  ["unsupported", "import numpy\nnumpy.fft"],
  ["unsupported", "os.fork()"],
  ["unsupported", "sys.settrace"],
  ["unsupported", "from tensorflow.python.client import timeline"],
  ["missing-input", "import gym"],
  ["missing-input", "undefined"],
  ["missing-input", "open('data.csv')"],
  ["missing-input", "sys.argv[1]"],
  ["missing-input", "from sys import argv as given\nfirst, second = given[1:]"],
  ["missing-input", "settings = os.environ\nsettings['DATA']"],
  ["missing-input", "load = tf.train.Saver().restore\nload(sess, 'model')"],
])("the cause is %s for %j", async (cause, source) => {
  const { error, basis } = await check(HEAD + source);
  expect(error.cause).toBe(cause);
  expect(basis).toBe(cause === "program" ? "run" : "sketch");
});

test.each([
  ["seconds", "while True: pass", { seconds: 0.05 }],
  ["memoryBytes", "[0] * 10 ** 8", { memoryBytes: 2 ** 24 }],
  ["nodes", "while True: tf.constant(1)", { nodes: 100 }],
  ["outputBytes", "print('a' * 100)", { outputBytes: 10 }],
  ["sourceBytes", "print(1)", { sourceBytes: 2 }],
  ["recursion", "def f(): f()\nf()", {}],
  ["nesting", `${"(".repeat(300)}1${")".repeat(300)}`, {}],
  ["integerBits", "2 ** 5000", { integerBits: 1000 }],
  [undefined, "a = []\nfor _ in range(9999): a = [a]\nrepr(a)", {}],
])("a limit names its setting, here %s", async (setting, source, limits) => {
  const { error } = await run(source, { limits });
  expect([error.cause, error.setting]).toEqual(["limit", setting]);
});

test("an error in a limit's words is no limit", async () => {
  const { error } = await run("raise RecursionError('maximum recursion depth exceeded')");
  expect([error.cause, error.setting]).toEqual(["program", undefined]);
});

test.each([
  ["sketch", "from glob import glob as find\nfor path in find('*.png'): print(path)"],
  ["sketch", "next(os.walk('images'))"],
  ["sketch", "def main(given): return given[1]\nmain(sys.argv)"],
  ["run", "# glob(\nprint('os.walk(')"],
])("the basis is a %s for %j", async (basis, source) => {
  expect((await check(HEAD + source)).basis).toBe(basis);
});

test("an unknown session is known by its use, and a session's name makes none", async () => {
  const rules = async (source) => (await check(source)).findings.map(({ rule }) => rule);
  const loop = (line) => `def f(a, sess, w):\n    for _ in a.batches():\n        ${line}\n`;
  expect(await rules(loop("a.run([w.assign(a.value)])"))).toEqual(["op-in-loop"]);
  expect(await rules(loop("w.assign(sess.run(5))"))).toEqual([]);
});
