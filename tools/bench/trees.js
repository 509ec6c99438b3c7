// A Tree-LSTM on real TensorFlow, as it was written and after each of graphloop's fixes.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { applyEdits } from "../../web/engine/edits.ts";
import { outputOf, SetupError } from "../lib/shell.js";
import { tensorflowPython } from "../lib/tensorflow.js";
import { duration, printTable, programPath, speedUp, timeCommand, timingIn } from "./measure.js";

const LEAST_SPEED_UP = 20;

/** @param {string} source */
function timeOnTensorflow(source) {
  const folder = mkdtempSync(join(tmpdir(), "graphloop-"));
  writeFileSync(join(folder, "program.py"), source);
  const printed = outputOf(tensorflowPython(), ["-B", join(folder, "program.py")]);
  rmSync(folder, { recursive: true });
  if (!printed) throw new SetupError("The Tree-LSTM did not run on TensorFlow.");
  return timingIn(printed);
}

/** @returns {void} */
export function trees() {
  const path = programPath("tree-lstm.py");
  const source = readFileSync(path, "utf8");
  const fixes = timeCommand(["check", "--verify", path]).report.findings[0]?.fixes ?? [];
  if (fixes[0]?.status !== "verified") throw new SetupError("The Tree-LSTM has no verified fix.");
  const original = timeOnTensorflow(source);
  const timings = fixes.map(({ id, status, edits }) => ({
    name: `\`${id}\`, ${status}`,
    ...timeOnTensorflow(applyEdits(source, edits)),
  }));
  printTable(
    ["Tree-LSTM, 256 trees", "Building and running", "Speed-up"],
    [
      ["As written", duration(original.seconds), ""],
      ...timings.map((one) => [one.name, duration(one.seconds), speedUp(one.name, one, original)]),
    ],
  );
  if (original.seconds < LEAST_SPEED_UP * (timings[0]?.seconds ?? Number.POSITIVE_INFINITY)) {
    throw new SetupError(`The fixed Tree-LSTM is not ${LEAST_SPEED_UP} times as fast.`);
  }
}
