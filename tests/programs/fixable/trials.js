// Fixes generated programs as they run with no arguments, and judges each fix by runs of both
// versions under other arguments. Whoever calls this makes those runs.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyEdits, check, fix } from "../../../dist/index.js";
import { differenceInOutput } from "../../conformance/same-output.mjs";
import { chooser } from "../chooser.js";
import { fixableProgram } from "./programs.js";

/** `GRAPHLOOP_PROGRAMS` seeds from `GRAPHLOOP_FIRST_SEED`. */
export function chosenSeeds(usualCount) {
  const first = Number(process.env.GRAPHLOOP_FIRST_SEED ?? 0);
  const length = Number(process.env.GRAPHLOOP_PROGRAMS ?? usualCount);
  return Array.from({ length }, (_, i) => first + i);
}

/** Any one of the verified fixes, where `fix` would take the first. */
async function withAnyFix({ seed, source }) {
  const { findings } = await check(source, { verify: true });
  const verified = findings.flatMap(({ fixes }) => fixes).filter((f) => f.status === "verified");
  if (verified.length === 0) return { source, applied: [] };
  const chosen = chooser(seed).pick(verified);
  return { source: applyEdits(source, chosen.edits), applied: [chosen] };
}

/** The program of a seed, with the `fixes` that were applied and the `fixed` source. */
export async function trialOf(seed) {
  const program = fixableProgram(seed);
  const { source, applied } = await (seed % 4 === 3 ? withAnyFix(program) : fix(program.source));
  return { ...program, fixed: source, fixes: applied.map(({ id }) => id), compared: 0 };
}

/**
 * Takes the runs of both versions under one command line, each with its `stdout` and the text of
 * any `error`. They count only if the original succeeds. The first difference makes a trial `wrong`.
 */
export function judge(trial, args, original, fixed) {
  if (original.error) return;
  trial.compared += 1;
  const difference = fixed.error ?? differenceInOutput(fixed.stdout, original.stdout);
  if (difference) trial.wrong ??= { args, difference };
}

/** The share of the trials that were fixed and then compared. */
export const comparedShare = (trials) =>
  trials.filter(({ compared }) => compared > 0).length / trials.length;

export const isHarmless = ({ hazards }) => hazards.length === 0;

export function summaryOf(trials) {
  const tally = (names) =>
    [...new Set(names)]
      .sort()
      .map((name) => `${name} ${names.filter((other) => other === name).length}`)
      .join(", ");
  const counts = (label, some) => {
    const fixed = some.filter(({ fixes }) => fixes.length > 0);
    const wrong = some.filter((trial) => trial.wrong);
    return `${label}: ${fixed.length} of ${some.length} fixed, ${wrong.length} wrongly`;
  };
  const ofFault = (name) => trials.filter(({ fault }) => fault === name);
  const comparisons = trials.reduce((sum, { compared }) => sum + compared, 0);
  return [
    `${counts("All programs", trials)}, in ${comparisons} comparisons`,
    counts("Those with no hazard", trials.filter(isHarmless)),
    ...[...new Set(trials.map(({ fault }) => fault))].map((name) => counts(name, ofFault(name))),
    `Fixes: ${tally(trials.flatMap(({ fixes }) => fixes))}`,
  ].join("\n");
}

/**
 * Gives a line for each wrong fix, and leaves both versions in `folder`, each with the arguments
 * in the form that record.py reads.
 */
export function saveWrongFixes(trials, folder) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return trials
    .filter(({ wrong }) => wrong)
    .map(({ seed, version, source, fixed, fixes, hazards, wrong: { args, difference } }) => {
      const path = (suffix) => join(folder, `seed-${seed}${suffix}.tf${version}.py`);
      const direction = `# args: ${args.join(" ")}\n`;
      writeFileSync(path(""), source + direction);
      writeFileSync(path("-fixed"), fixed + direction);
      return `${path("")} ${args.join(" ")}: ${fixes} [${hazards.join("; ")}]: ${difference}`;
    });
}
