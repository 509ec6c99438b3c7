// How much the probe of `graphloop record` slows a job on real TensorFlow.
import { join } from "node:path";
import { outputOf, ROOT, SetupError } from "../lib/shell.js";
import { tensorflowPython } from "../lib/tensorflow.js";
import { duration, printTable } from "./measure.js";

const RUNS = 5;
const CASES = {
  graph: "Building 20,000 nodes in a 1.x graph",
  trace: "Tracing 12,000 nodes in a `tf.function`",
  session: "4,000 steps of a small MLP, by `Session.run`",
  function: "The same, by `tf.function`",
};
const RECORD = [
  join(ROOT, "dist/cli.js"),
  "record",
  "-o",
  join(ROOT, "build/bench.graphloop"),
  "--",
];

/**
 * @param {string[]} command
 * @returns {number}
 */
function secondsOf([program = "", ...args]) {
  const seconds = Number(outputOf(program, args));
  if (!(seconds > 0)) throw new SetupError(`${args.at(-1)} did not run on TensorFlow.`);
  return seconds;
}

/** @returns {void} */
export function probe() {
  const rows = Object.entries(CASES).map(([name, title]) => {
    const job = [tensorflowPython(), "-B", "tools/bench/probe.py", name];
    let [alone, recorded] = [Infinity, Infinity];
    for (let run = 0; run < RUNS; run++) {
      alone = Math.min(alone, secondsOf(job));
      recorded = Math.min(recorded, secondsOf([process.execPath, ...RECORD, ...job]));
    }
    return [title, duration(alone), duration(recorded), `${(recorded / alone).toFixed(3)}x`];
  });
  printTable(["Job", "Alone", "Recorded", "Ratio"], rows);
}
