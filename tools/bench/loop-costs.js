// What building and running cost on real TensorFlow, from which graphloop tells whether a fix pays.
import { outputOf, SetupError } from "../lib/shell.js";
import { tensorflowPython } from "../lib/tensorflow.js";
import { printTable } from "./measure.js";

const TERMS = {
  build_node: "Build and first run one unrolled node",
  build_loop: "Build and first run a graph loop",
  build_body_node: "The same, for each node of its body",
  run_node: "Run one unrolled node",
  enter_loop: "Enter and leave a graph loop",
  run_turn: "Run one turn",
  run_body_node: "The same, for each node of the body",
  start: "Build and first run an empty graph",
  call: "Run an empty graph",
};

/**
 * @param {string} place
 * @returns {Record<string, number>[]} the seconds without a gradient, and with one
 */
function costsIn(place) {
  const printed = outputOf(tensorflowPython(), ["-B", "tools/bench/loop-costs.py", place]);
  if (!printed) throw new SetupError(`The loops in a ${place} did not run on TensorFlow.`);
  return printed
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const microseconds = (seconds = Number.NaN) =>
  `${(+(seconds * 1e6).toPrecision(2)).toLocaleString("en")} µs`;

/** @returns {void} */
export function loopCosts() {
  const columns = ["function", "session"].flatMap(costsIn);
  const rows = Object.entries(TERMS).map(([term, meaning]) => [
    `${meaning}: \`${term}\``,
    ...columns.map((costs) => microseconds(costs[term])),
  ]);
  const errors = columns.map(({ worst_error = Number.NaN }) => `${Math.round(100 * worst_error)}%`);
  printTable(
    ["", "`tf.function`", "With a gradient", "1.x session", "With a gradient"],
    [...rows, ["The fit's worst error", ...errors]],
  );
}
