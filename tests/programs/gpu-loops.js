// Elementwise loops that between them use every WGSL primitive, where WGSL is apt to differ from
// TensorFlow: negative operands, zeros, and large and tiny values.
import assert from "node:assert/strict";

/** A program that carries each expression through a loop, and prints the last turn's values. */
function loopOver(x, y, expressions) {
  const loops = expressions.map((expression) => `show(lambda x, y: ${expression})`);
  return `import tensorflow as tf
import numpy as np

def show(f):
    x, y = tf.constant(${x}), tf.constant(${y})
    body = lambda i, x, out: (i + 1, -x, f(x, y))
    print(tf.function(lambda: tf.while_loop(lambda i, *_: i < 3001, body, (0, x, f(x, y)))[2])().numpy().tolist())

${loops.join("\n")}
`;
}

const calls = (names, operands) => names.split(" ").map((name) => `tf.math.${name}(${operands})`);
const FLOATS = "[-50.0, -7.5, -2.5, -1.0, -0.3, -1e-4, 0.0, 1e-6, 0.2, 0.5, 1.5, 3.0, 20.0, 80.0]";
const OTHERS = "[2.0, -2.0, 3.0, -3.0, 1.0, 4.0, 2.0, -1.0, 0.5, 0.25, -0.5, 2.0, 1.5, -7.0]";

export const LOOPS = {
  "rounding and signs": loopOver(FLOATS, OTHERS, calls("abs sign floor ceil round square", "x")),
  "transcendental functions": loopOver(FLOATS, OTHERS, [
    ...calls("exp expm1 sin cos tan atan sinh cosh tanh erf sigmoid softplus", "x"),
    ...calls("sqrt rsqrt log log1p", "tf.abs(x) + 1e-5"),
    ...calls("asin acos", "x / 81.0"),
  ]),
  "float arithmetic": loopOver(FLOATS, OTHERS, [
    ...calls("divide floordiv floormod minimum maximum atan2 squared_difference", "x, y"),
    "x ** tf.round(tf.abs(y))",
    "tf.abs(x) ** tf.abs(y)",
  ]),
  integers: loopOver("[-2147483647, -7, -6, -1, 0, 5, 2147483647]", "[3, -2, 5, 7, 1, -9, 2]", [
    ...["x // 3", "x // -3", "x % 3", "x % -3", "x * y + 1", "tf.abs(x) - y"],
    ...calls("minimum maximum", "x, y"),
  ]),
  "bools and casts": loopOver(FLOATS, OTHERS, [
    "tf.logical_and(x > y, tf.logical_not(tf.equal(x, 3.0)))",
    "tf.logical_or(x <= y, tf.not_equal(x, 0.0))",
    "tf.where(x < y, x, y * 2.0)",
    "tf.cast(x * 1e8, tf.int32)",
    "tf.cast(tf.cast(x, tf.bool), tf.float32)",
  ]),
  "state that is swapped, and that reads the counter": `import tensorflow as tf

@tf.function
def spring(x, v, a, b):
    for step in tf.range(5000):
        v = v - (x - tf.cast(step % 7, tf.float32)) * 0.001 - v * 0.01
        x = x + v * 0.01
        a, b = b, (a + b + step) % 1000
    return x, v, a, b

for value in spring(tf.linspace(0.0, 9.0, 130), tf.zeros([130]), tf.range(130), tf.ones([130], tf.int32)):
    print(value.numpy().tolist())
`,
};

/** Integers and bools exactly; floats to one part in ten thousand, or to 1e-6. */
export function expectSameNumbers(got, wanted) {
  const [gotRows, wantedRows] = [got, wanted].map((text) =>
    text
      .trim()
      .split("\n")
      .map((line) => line.slice(1, -1).split(", ")),
  );
  assert.deepEqual(
    gotRows.map((row) => row.length),
    wantedRows.map((row) => row.length),
  );
  wantedRows.forEach((row, line) => {
    row.forEach((want, index) => {
      const have = gotRows[line][index];
      const isNear = /[.e]/.test(want) && Math.abs(have - want) <= 1e-4 * Math.abs(want) + 1e-6;
      assert.ok(
        have === want || isNear,
        `line ${line + 1}, element ${index}: ${have}, not ${want}`,
      );
    });
  });
}
