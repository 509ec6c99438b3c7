// A repository as `check` and `fix` see it: roots, imports, versions and shared modules.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { versionIn } from "../../web/cli/requirements.ts";
import { CHAIN, graphloop, scratchFolder } from "./helpers.js";

const RETRACES = `import tensorflow as tf
from .settings import STEPS


@tf.function
def scale(x, k):
    return x * k


def train():
    for i in range(STEPS):
        scale(tf.ones([3]), i)
`;
const PACKAGE = {
  "shop/__init__.py": "",
  "shop/settings.py": "STEPS = 30\n",
  "shop/loop.py": RETRACES,
};
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

function checked(files, ...args) {
  const ran = graphloop(["check", ...args, "--json"], { cwd: scratchFolder(files) });
  const json = JSON.parse(ran.stdout);
  const reports = json.files ?? [json];
  const warnings = reports.flatMap((r) => r.findings).filter((f) => f.severity !== "info");
  const places = warnings.map(({ locations: [at] }) => `${at.file}:${at.line}`);
  return { ...ran, json, reports, warnings, places };
}

describe("imports", () => {
  test("one file of a package sees the package", () => {
    expect(checked(PACKAGE, "shop/loop.py").places).toEqual(["shop/loop.py:12"]);
  });

  test.each([
    ["a src layout", { "setup.cfg": "", ...under("src", PACKAGE) }, "", "src/shop/loop.py:12"],
    [
      "a namespace package",
      { "setup.py": "", "shop/settings.py": "STEPS = 30\n", "shop/loop.py": RETRACES },
      "",
      "shop/loop.py:12",
    ],
    [
      "an edit of sys.path",
      { ".git/HEAD": "", ...under("vendor/lib", PACKAGE) },
      "import os, sys\nsys.path.append(os.path.join(os.path.dirname(__file__), '..', 'vendor', 'lib'))\n",
      "vendor/lib/shop/loop.py:12",
    ],
  ])("a script runs through %s", (_, files, opening, place) => {
    const script = { "scripts/go.py": `${opening}from shop.loop import train\ntrain()\n` };
    const { json, places } = checked({ ...files, ...script }, "scripts/go.py");
    expect([json.basis, json.error, places]).toEqual(["run", null, [place]]);
  });

  test.each(["def broken(:\n", "raise RuntimeError('no GPU')\n", "import a_missing_one\n"])(
    "an import that fails is unknown: %s",
    (module) => {
      const files = { "main.py": `import extra\n${CHAIN}`, "extra.py": module };
      expect(checked(files, "main.py").places).toEqual(["main.py:6"]);
    },
  );

  test("a program reads no data outside its own folder, and nothing hidden", () => {
    const cwd = scratchFolder({
      "pyproject.toml": "",
      ".env": "SECRET",
      "keys.txt": "SECRET",
      "app/main.py": `for name in "../.env", "../keys.txt":
    try:
        print(open(name).read())
    except OSError:
        print("refused")
`,
    });
    expect(graphloop(["run", "app/main.py"], { cwd }).stdout).toBe("refused\nrefused\n");
  });
});

describe("the version", () => {
  test.each([
    ["tensorflow==1.15.0", 1],
    ["tensorflow-gpu>=1.4,<2", 1],
    ["tensorflow<2.0.0", 1],
    ["tensorflow[and-cuda]~=2.16", 2],
    ['install_requires=["numpy", "tensorflow >= 2.3"]', 2],
    ['tensorflow = "^2.9"', 2],
    ['tensorflow = { version = "~1.14", optional = true }', 1],
    ["  - tensorflow=1.12", 1],
    ["tensorflow>=1.15", undefined],
    ["tensorflow<2.11", undefined],
    ["tensorflow", undefined],
    ["tensorflow-probability==0.7\ntensorflow_hub==1.0", undefined],
    ["# tensorflow==1.4\n", undefined],
    ["tensorflow==1.15\ntensorflow==2.1", undefined],
  ])("%j declares %s", (text, version) => expect(versionIn(text)).toBe(version));

  const LOOP = "import tensorflow as tf\na = tf.ones([3])\nfor i in range(99):\n    a = a * 2\n";
  test.each([
    [{ "requirements.txt": "tensorflow==1.15\n" }, "tf1"],
    [{ "requirements.txt": "tensorflow==2.15\n" }, "tf2"],
    [
      {
        "requirements.txt": "tensorflow==1.15\n",
        "pyproject.toml": "[tool.graphloop]\nversion = 2\n",
      },
      "tf2",
    ],
  ])("%j makes a file with no sign of its own %s", (files, mode) => {
    const { json, places } = checked({ ...files, "loop.py": LOOP }, "loop.py");
    expect([json.mode, places.length]).toEqual([mode, mode === "tf1" ? 1 : 0]);
  });
});

describe("a shared module", () => {
  const SYNC = `import tensorflow as tf


def halve(sess, w):
    sess.run(tf.assign(w, w * 0.5))
`;
  const caller = (turns) => `import tensorflow as tf
from sync import halve
w = tf.Variable(1.0)
sess = tf.Session()
sess.run(w.initializer)
for step in range(${turns}):
    halve(sess, w)
`;

  test("has its finding once, with the loop of each script that reaches it", () => {
    const scripts = Object.fromEntries([..."abcdefgh"].map((name) => [`${name}.py`, caller(20)]));
    const { warnings, places, reports } = checked({ "sync.py": SYNC, ...scripts }, ".");
    expect(reports.map(({ file }) => file)).toEqual([...Object.keys(scripts), "sync.py"]);
    expect(places).toEqual(["sync.py:5"]);
    const files = new Set(warnings[0].locations.map(({ file }) => file));
    expect(files.size).toBe(9);
  });

  const POWER = `import tensorflow as tf


@tf.function
def power(x, n):
    y = x
    for _ in range(n):
        y = y * x
    return y
`;
  const TOTAL = `import tensorflow as tf


@tf.function
def total(x):
    return tf.reduce_sum(x, axis=0)
`;
  test.each([
    [
      "a count that another script reads as a Python value",
      POWER.replace("return y", "return y, [0] * n"),
      "from model import power\nimport tensorflow as tf\nprint(power(tf.constant(1.001), 300)[0].numpy())\n",
      "from model import power\nimport tensorflow as tf\nprint(len(power(tf.constant([1, 2]), 2)[1]))\n",
    ],
    [
      "another dtype",
      POWER,
      "from model import power\nimport tensorflow as tf\nprint(power(tf.constant(1.001), 300).numpy())\n",
      "from model import power\nimport tensorflow as tf\nprint(power(tf.constant([1, 2]), 2).numpy())\n",
    ],
    [
      "another width",
      TOTAL,
      "from model import total\nimport tensorflow as tf\nfor n in range(1, 20):\n    print(total(tf.ones([n, 3])).numpy())\n",
      "from model import total\nimport tensorflow as tf\nprint(total(tf.ones([2, 5])).numpy())\n",
    ],
    [
      "another rank",
      TOTAL,
      "from model import total\nimport tensorflow as tf\nfor n in range(1, 20):\n    print(total(tf.ones([n, 3])).numpy())\n",
      "from model import total\nimport tensorflow as tf\nprint(total(tf.ones([2, 2, 2], tf.int32)).numpy())\n",
    ],
  ])("is not fixed for one script in a way that breaks its sibling: %s", (_, model, one, other) => {
    const cwd = scratchFolder({ "model.py": model, "one.py": one, "other.py": other });
    const outputs = () =>
      ["one.py", "other.py"].map((file) => {
        const { status, stdout } = graphloop(["run", file], { cwd });
        return [status, stdout];
      });
    const before = outputs();
    expect(before.map(([status]) => status)).toEqual([0, 0]);
    expect(graphloop(["check", "one.py"], { cwd }).status).toBe(1);
    expect(graphloop(["fix", "one.py", "--write"], { cwd }).status).toBe(0);
    expect(outputs()).toEqual(before);
  });

  test("is fixed once, and verified under each script", () => {
    const script = (n) =>
      `from model import power\nimport tensorflow as tf\nprint(power(tf.constant(1.001), ${n}).numpy())\n`;
    const cwd = scratchFolder({ "model.py": POWER, "one.py": script(300), "two.py": script(400) });
    const { files } = JSON.parse(graphloop(["fix", ".", "--write", "--json"], { cwd }).stdout);
    const applied = files.flatMap((report) => report.applied);
    expect(applied.map(({ file }) => file)).toEqual(["model.py"]);
    expect(applied[0].checks.map(({ name }) => name)).toContain("under two.py");
    expect(readFileSync(join(cwd, "model.py"), "utf8")).toContain("tf.range");
  });
});

test.each(readdirSync("tests/conformance/notebooks"))("%s runs, and has its finding", (name) => {
  const text = readFileSync(join("tests/conformance/notebooks", name));
  const { json, warnings } = checked({ [name]: text }, name);
  expect([json.basis, json.error]).toEqual(["run", null]);
  expect(warnings.map(({ rule }) => rule)).toEqual(["unrolled-loop"]);
});
