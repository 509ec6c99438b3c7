// The programs in programs/, unchanged on graphloop and on real TensorFlow.
import { outputOf, SetupError } from "../lib/shell.js";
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

const TARGETS = {
  "build-chain.tf1.py": 200,
  "trace-unrolled.tf2.py": 200,
  "feed-loop.tf1.py": 50,
  "multiply-loop.tf2.py": 6,
  "spring-loop.tf2.py": 1.5,
  "recurrent-loop.tf2.py": 0.25,
};

/**
 * The median of five fresh processes.
 * @param {string} name
 * @returns {import("./measure.js").Timing}
 */
export function onGraphloop(name) {
  const timings = Array.from({ length: 5 }, () =>
    timingIn(timeCommand(["run", programPath(name)]).report.stdout),
  );
  return {
    seconds: median(timings.map((t) => t.seconds)),
    checksum: median(timings.map((t) => t.checksum)),
  };
}

/** @returns {void} */
export function againstTensorflow() {
  const rows = Object.entries(TARGETS).map(([name, target]) => {
    const recorded = outputOf(tensorflowPython(), [
      "tests/conformance/record.py",
      "--print",
      programPath(name),
    ]);
    if (!recorded) throw new SetupError(`${name} did not run on TensorFlow.`);
    const [theirs, ours] = [timingIn(JSON.parse(recorded).stdout), onGraphloop(name)];
    const times = [duration(theirs.seconds), duration(ours.seconds)];
    return [`\`${name.split(".")[0]}\``, ...times, speedUp(name, ours, theirs), `${target}x`];
  });
  printTable(["Program", "TensorFlow 2.19", "graphloop", "Ratio", "Target"], rows);
}
