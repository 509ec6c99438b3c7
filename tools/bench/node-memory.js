// What real TensorFlow's process holds for a node, from which graphloop estimates its memory.
import { outputOf, SetupError } from "../lib/shell.js";
import { tensorflowPython } from "../lib/tensorflow.js";
import { printTable } from "./measure.js";

const CASES = [
  ["session", "constant", "1.x, `h = h * x` on a constant"],
  ["session", "chain", "1.x, `h = h * x` on a placeholder"],
  ["session", "cell", "1.x, `h = tf.tanh(h * x + 0.1)`"],
  ["function", "chain", "`tf.function`, `h = h * x`"],
  ["function", "cell", "`tf.function`, `h = tf.tanh(h * x + 0.1)`"],
];

const kilobytes = (bytes = Number.NaN) => `${(bytes / 1000).toFixed(1)} KB`;

/** @returns {void} */
export function nodeMemory() {
  const rows = CASES.map(([place = "", body = "", name = ""]) => {
    const printed = outputOf(tensorflowPython(), ["-B", "tools/bench/node-memory.py", place, body]);
    if (!printed) throw new SetupError(`The ${body} in a ${place} did not run on TensorFlow.`);
    const { built, run } = JSON.parse(printed);
    return [name, kilobytes(built), kilobytes(run)];
  });
  printTable(["Graph", "Built", "Once it has run"], rows);
}
