// Seeded programs with one fault each, for trying fixes. With no arguments a program shows its
// fault, and little else: its flags, other callers and late changes need a command line.
import { chainBetweenRuns, chainPerItem, modelPerItem, opsBetweenRuns } from "./between-runs.js";
import { constantInFunction, constantInSession } from "./constants.js";
import { Draft } from "./draft.js";
import { madeAnew, retracedByShape, retracedByValue } from "./retracing.js";
import { bareChain, unrolledInFunction, unrolledInSession } from "./unrolled.js";

/** Each fault with its version of TensorFlow, and its share of the programs. */
const FAULTS = [
  [unrolledInSession, 1, 8],
  [bareChain, 1, 2],
  [unrolledInFunction, 2, 8],
  [opsBetweenRuns, 1, 8],
  [chainBetweenRuns, 1, 2],
  [modelPerItem, 1, 3],
  [chainPerItem, 1, 1],
  [retracedByValue, 2, 3],
  [retracedByShape, 2, 2],
  [madeAnew, 2, 3],
  [constantInSession, 1, 2],
  [constantInFunction, 2, 1],
].flatMap(([write, version, share]) => Array(share).fill({ write, version }));

export function fixableProgram(seed) {
  const draft = new Draft(seed);
  const { write, version } = FAULTS[seed % FAULTS.length];
  draft.version = version;
  const source = draft.source(write(draft));
  const { hazards } = draft;
  return { seed, fault: write.name, version, hazards, source, commandLines: draft.commandLines() };
}
