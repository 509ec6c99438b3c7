// A sample of the generated programs, fixed with no arguments and compared under others on our
// own engine. tests/tensorflow compares many more on real TensorFlow.
import { expect, test } from "vitest";
import { run } from "../../dist/index.js";
import {
  chosenSeeds,
  comparedShare,
  isHarmless,
  judge,
  saveWrongFixes,
  summaryOf,
  trialOf,
} from "../programs/fixable/trials.js";

async function outcomeOf(source, args, tf) {
  const { stdout, error, ending } = await run(source, { args, tf });
  if (error) return { stdout, error: `${error.type}: ${error.message}` };
  return { stdout, error: ending === "finished" ? null : ending };
}

test("no fix of a generated program changes what it prints under other arguments", async () => {
  const trials = [];
  for (const seed of chosenSeeds(120)) {
    const trial = await trialOf(seed);
    trials.push(trial);
    if (trial.fixes.length === 0) continue;
    for (const args of trial.commandLines) {
      const original = await outcomeOf(trial.source, args, trial.version);
      judge(trial, args, original, await outcomeOf(trial.fixed, args, trial.version));
    }
  }
  console.log(summaryOf(trials));
  expect(saveWrongFixes(trials, "build/wrong-fixes/engine").join("\n")).toBe("");
  // To refuse every fix would be safe too.
  expect(comparedShare(trials.filter(isHarmless))).toBeGreaterThan(0.5);
});
