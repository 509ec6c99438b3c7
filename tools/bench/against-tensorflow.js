// The programs in programs/, unchanged on graphloop and on real TensorFlow.
import { join } from "node:path";
import { currentNode } from "../lib/current-node.js";
import { outputOf, ROOT, SetupError } from "../lib/shell.js";
import { tensorflowPython } from "../lib/tensorflow.js";
import {
  duration,
  median,
  printTable,
  programPath,
  speedUp,
  timeCommand,
  timingIn,
} from "./measure.js";

/** @import { Timing } from "./measure.js" */

/** @type {Record<string, string>} */
export const PROGRAMS = {
  "build-chain": "build-chain.tf1.py",
  "trace-unrolled": "trace-unrolled.tf2.py",
  "feed-loop": "feed-loop.tf1.py",
  "call-loop": "call-loop.tf2.py",
  "multiply-loop": "multiply-loop.tf2.py",
  "spring-loop": "spring-loop.tf2.py",
  "recurrent-loop": "recurrent-loop.tf2.py",
  "mlp-training": "mlp-training.tf1.py",
  "conv-training": "conv-training.tf2.py",
  "keras-fit": "keras-fit.tf2.py",
};

const pathOf = (/** @type {string} */ name) => programPath(PROGRAMS[name] ?? name);

/**
 * The median of three.
 * @param {() => string} output runs a program in a fresh process
 * @returns {Timing}
 */
function typical(output) {
  const timings = Array.from({ length: 3 }, () => timingIn(output()));
  return {
    seconds: median(timings.map((t) => t.seconds)),
    checksum: median(timings.map((t) => t.checksum)),
  };
}

/**
 * @param {string} name
 * @param {string} [node]
 * @returns {Timing}
 */
export function onGraphloop(name, node) {
  return typical(() => timeCommand(["run", pathOf(name)], undefined, node).report.stdout);
}

/**
 * @param {string} name
 * @param {string} node
 * @returns {Timing}
 */
function onSecondRun(name, node) {
  const command = [join(ROOT, "tools/bench/second-run.js"), pathOf(name)];
  return typical(() => outputOf(node, command) ?? "");
}

/**
 * @param {string} name
 * @returns {Timing}
 */
function onTensorflow(name) {
  const command = ["tests/conformance/record.py", "--print", pathOf(name)];
  const recorded = outputOf(tensorflowPython(), command);
  if (!recorded) throw new SetupError(`${name} did not run on TensorFlow.`);
  return timingIn(JSON.parse(recorded).stdout);
}

/** @returns {{ path: string, title: string }[]} this Node, and one with relaxed SIMD */
export function hosts() {
  return [process.execPath, currentNode()].map((path) => ({
    path,
    title: `Node ${outputOf(path, ["--version"])?.match(/\d+/)}`,
  }));
}

/**
 * A cell of a table.
 * @param {string} name
 * @param {Timing} ours
 * @param {Timing} theirs
 * @returns {string}
 */
export function compared(name, ours, theirs) {
  return `${duration(ours.seconds)}, ${speedUp(name, ours, theirs)}`;
}

/**
 * @param {string[]} names of programs
 * @returns {void}
 */
export function againstTensorflow(names) {
  const nodes = hosts();
  const rows = names.map((name) => {
    const theirs = onTensorflow(name);
    const ours = nodes.flatMap(({ path }) => [onGraphloop(name, path), onSecondRun(name, path)]);
    const cells = ours.map((timing) => compared(name, timing, theirs));
    return [`\`${name}\``, duration(theirs.seconds), ...cells];
  });
  const heads = nodes.flatMap(({ title }) => [title, "Its second run"]);
  printTable(["Program", "TensorFlow 2.19", ...heads], rows);
}
