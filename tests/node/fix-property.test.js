// Generates loops from a seed, fixes them, and compares what the two programs print. The comparison
// here is on inputs that verification never saw.
import { expect, test } from "vitest";
import { fix, run } from "../../dist/index.js";

const INPUT = "[0.5, -1.5]";
const RANGES = ["range(24)", "range(3, 30)", "range(1, 70, 3)", "reversed(range(25))"];
const NUMBERS = ["0.3", "(k % 3)", "rates[k]", "(k / 50)", "(0.9 ** k)"];

function generatedProgram(seed) {
  let state = seed + 1;
  const pick = (choices) => {
    state = (state * 48271) % 2147483647;
    return choices[(state >> 4) % choices.length];
  };
  const expression = (depth, tensors) => {
    if (depth === 0) return pick(tensors);
    const left = expression(depth - 1, tensors);
    const right = pick([expression(depth - 1, tensors), pick(NUMBERS)]);
    return `${pick(["tf.tanh", "tf.sin", "0.25 * tf.cos"])}(${left} ${pick(["+", "-", "*"])} ${right})`;
  };
  const chain = () => {
    const collecting = pick(["", "", "seen.append(a + t)", "seen += [a]"]);
    const use = pick(["seen[2]", "tf.reduce_mean(tf.stack(seen))", "tf.add_n(seen) / 20"]);
    return [
      "a = x",
      `b = ${pick(["0", "1.5", "x"])}`,
      "seen = []",
      `for k in ${pick(RANGES)}:`,
      `    t = ${expression(2, ["x", "a"])}`,
      `    a = 0.5 * ${expression(1, ["a", "t"])}`,
      `    b ${pick(["+=", "-=", "= 0.5 * b +"])} t`,
      `    ${collecting}`,
      `result = a + b${collecting && ` + ${use}`}`,
    ];
  };

  const input = `tf.constant(${INPUT}, ${pick(["tf.float32", "tf.float64"])})`;
  const styles = [
    () => [`x = ${input}`, ...chain(), "print(tf.Session().run(result))"],
    () => [
      "@tf.function",
      "def f(x):",
      ...[...chain(), "return result"].map((line) => `    ${line}`),
      `print(f(${input}).numpy())`,
    ],
    () => [
      `x = ${input}`,
      "sess = tf.Session()",
      `for k in ${pick(RANGES)}:`,
      `    a = ${expression(2, ["x"])}`,
      `    b = ${expression(2, ["x", "a"])}`,
      `    print(sess.run(${pick(["b", "[a, b]", "tf.reduce_sum(a * b)"])}))`,
    ],
  ];
  const header = "import numpy as np\nimport tensorflow as tf\nrates = np.linspace(0.1, 0.9, 80)";
  return `${[header, ...styles[seed % styles.length]()].join("\n")}\n`;
}

async function numbersOnOtherInput(source) {
  const { error, stdout } = await run(source.replace(INPUT, "[-0.3, 0.8]"));
  expect(error, source).toBeNull();
  return stdout.match(/(?<!\w)-?\d+\.?\d*(e[-+]?\d+)?/g).map(Number);
}

test.each([...Array(24).keys()])(
  "the loop of seed %i is fixed, and computes the same",
  async (seed) => {
    const source = generatedProgram(seed);
    const fixed = await fix(source);
    expect(fixed.applied, source).toHaveLength(1);
    expect(
      fixed.findings.filter(({ severity }) => severity !== "info"),
      source,
    ).toEqual([]);
    const wanted = await numbersOnOtherInput(source);
    expect(await numbersOnOtherInput(fixed.source), fixed.source).toEqual(
      wanted.map((number) => expect.closeTo(number, 4)),
    );
  },
);
