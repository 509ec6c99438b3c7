// Three of the programs on TensorFlow.js's WebAssembly backend, with one thread as graphloop has.
import { outputOf, SetupError } from "../lib/shell.js";
import { compared, hosts, onGraphloop } from "./against-tensorflow.js";
import { duration, printTable, timingIn } from "./measure.js";
import { loadPeer } from "./peers.js";
import { TFJS_PROGRAMS } from "./tfjs-programs.js";

/**
 * @param {string[]} names of programs
 * @returns {void}
 */
export function againstTfjs(names) {
  const title = `TensorFlow.js ${loadPeer("@tensorflow/tfjs-core").version_core}`;
  const nodes = hosts();
  const rows = names
    .filter((name) => name in TFJS_PROGRAMS)
    .map((name) => {
      const cells = nodes.flatMap(({ path }) => {
        const output = outputOf(path, ["tools/bench/on-tfjs.js", name]);
        if (!output) throw new SetupError(`${name} did not run on TensorFlow.js.`);
        const theirs = timingIn(output);
        return [duration(theirs.seconds), compared(name, onGraphloop(name, path), theirs)];
      });
      return [`\`${name}\``, ...cells];
    });
  const heads = nodes.flatMap((node) => [`${title}, ${node.title}`, "graphloop"]);
  printTable(["Program", ...heads], rows);
}
