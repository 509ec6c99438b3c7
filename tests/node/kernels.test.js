// The code that a hot run switches to must give what the first run gave, to the bit.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { run } from "../../dist/index.js";
import { CLI } from "./helpers.js";

/** Prints the expressions whose last run differs from their first, which is as written. */
const compareRuns = (expressions, shapes, runs) => `
import numpy as np
import tensorflow.compat.v1 as tf
tf.disable_v2_behavior()
rng = np.random.RandomState(0)
SPECIAL = [np.nan, np.inf, -np.inf, 0.0, -0.0, 1e-30, -2e-38, 3e38, 7.9, -9.0]

def draw(shape, dtype):
    values = rng.randn(*shape) * 3
    chosen = rng.rand(*shape) < 0.2
    return np.where(chosen, rng.choice(SPECIAL, shape), values).astype(dtype)

def bits(values):
    return np.where(np.isnan(values), 7, values).tobytes()

compared = 0
for dtype in "float32", "float64":
    for shape in ${shapes}:
        x, y = (tf.placeholder(dtype, [None] * len(shape)) for _ in "xy")
        row = tf.placeholder(dtype, [None])
        feeds = {x: draw(shape, dtype), y: draw(shape, dtype), row: draw(shape[-1:], dtype)}
        kept = [bits(each) for each in feeds.values()]
        for index, fetch in enumerate([${expressions.join(", ")}]):
            with tf.Session() as sess:
                results = [sess.run(fetch, feeds) for _ in range(2)]
                for _ in range(${runs}):
                    last = sess.run(fetch, feeds)
            compared += 1
            if len({bits(np.array(each)) for each in results + [last]}) > 1:
                print("differs", dtype, shape, index)
        assert kept == [bits(each) for each in feeds.values()]
print(compared)
`;

const EXPRESSIONS = [
  "tf.nn.relu(tf.nn.bias_add(x, row))",
  "tf.nn.relu6(x)",
  "tf.tanh(x * row + y) - row",
  "tf.maximum(x, y) * tf.minimum(y, row)",
  "[(lambda t: [t, tf.sqrt(t) - y, -t])(tf.identity(x) * x)]",
  "tf.gradients(tf.nn.relu(x), x, y)",
  "tf.where_v2(x <= row, tf.negative(x), y)",
  "tf.reshape(x + y, tf.shape(x)) * 2 + 1",
];

test.each([
  ["small", "[(1, 1), (3, 5), (2, 3, 4), (0, 4), (3, 0)]", 1, 80],
  ["compiled", "[(1001, 12), (13, 1028), (1203, 10), (9, 1301)]", 70, 64],
])("fused regions with rows and in place keep every bit: %s", async (_, shapes, runs, count) => {
  const report = await run(compareRuns(EXPRESSIONS, shapes, runs));
  expect(report.error).toBeFalsy();
  expect(report.stdout).toBe(`${count}\n`);
});

test("a fused bias of the wrong length still fails, and a row of one still broadcasts", async () => {
  const report = await run(`
import numpy as np
import tensorflow.compat.v1 as tf
tf.disable_v2_behavior()
x, row = tf.placeholder("float32", [None, None]), tf.placeholder("float32", [None])
sess = tf.Session()
for fetch in tf.nn.relu(tf.nn.bias_add(x, row)), tf.nn.relu(x + row):
    for shape, length in ((8, 8), 8), ((2, 4), 4), ((2, 4), 1), ((2, 1), 4), ((2, 4), 2):
        try:
            print(sess.run(fetch, {x: np.ones(shape), row: np.ones(length)}).sum(), end=" ")
        except tf.errors.InvalidArgumentError:
            print("refused", end=" ")
`);
  expect(report.stdout).toBe("128.0 16.0 refused refused refused 128.0 16.0 16.0 16.0 refused ");
});

test("a dilated filter has the gradients of the filter with its gaps filled by zeros", async () => {
  const report = await run(`
import numpy as np
import tensorflow as tf
rng = np.random.RandomState(0)
for padding, channels in ("SAME", 3), ("VALID", 9):
    x = tf.constant(rng.randint(-3, 4, (2, 12, 11, channels)), "float32")
    spread = np.zeros((5, 4, channels, 10), "float32")
    spread[::2, ::3] = rng.randint(-3, 4, (3, 2, channels, 10))
    found = []
    for kernel, dilations in (tf.constant(spread[::2, ::3]), [2, 3]), (tf.constant(spread), 1):
        with tf.GradientTape() as tape:
            tape.watch([x, kernel])
            y = tf.nn.conv2d(x, kernel, 1, padding, dilations=dilations) ** 2
        found += [each.numpy() for each in tape.gradient(y, [x, kernel])]
    print(np.array_equal(found[0], found[2]), np.array_equal(found[1], found[3][::2, ::3]))
`);
  expect(report.stdout).toBe("True True\nTrue True\n");
});

test.runIf(process.versions.v8.startsWith("11."))(
  "products are right under this V8's draft of relaxed SIMD",
  () => {
    const input =
      "import tensorflow as tf\nx = tf.fill([32, 32], 3.0)\nprint((x @ x).numpy().min())";
    const command = ["--experimental-wasm-relaxed-simd", CLI, "run", "-"];
    const { stdout } = spawnSync(process.execPath, command, { input, encoding: "utf8" });
    expect(stdout).toMatch(/^288\.0\n/);
  },
);
