// The generated programs, fixed with no arguments and compared under others on real TensorFlow.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder } from "../node/helpers.js";
import {
  chosenSeeds,
  comparedShare,
  isHarmless,
  judge,
  saveWrongFixes,
  summaryOf,
  trialOf,
} from "../programs/fixable/trials.js";

async function judgeOnTensorflow(trials, version) {
  const folder = scratchFolder({ "trials.json": JSON.stringify(trials) });
  const [given, results] = ["trials.json", "results"].map((name) => join(folder, name));
  const command = ["-B", "tests/tensorflow/trials.py", `${version}`, given, results];
  await promisify(execFile)(process.env.GRAPHLOOP_TENSORFLOW, command, { maxBuffer: 2 ** 28 });
  const lines = readFileSync(results, "utf8").split("\n");
  for (const [index, trial] of trials.entries()) {
    const outcomes = JSON.parse(lines[index]);
    if (!outcomes) trial.wrong = { args: trial.commandLines[0], difference: "a crash or a hang" };
    for (const [i, pair] of (outcomes ?? []).entries())
      judge(trial, trial.commandLines[i], ...pair);
  }
}

test("no fix of a generated program changes what it prints on TensorFlow", async () => {
  const trials = [];
  for (const seed of chosenSeeds(2000)) trials.push(await trialOf(seed));
  const fixedIn = (version) => trials.filter((t) => t.version === version && t.fixes.length > 0);
  await Promise.all([1, 2].map((version) => judgeOnTensorflow(fixedIn(version), version)));
  console.log(summaryOf(trials));
  expect(saveWrongFixes(trials, "build/wrong-fixes/tensorflow").join("\n")).toBe("");
  // To refuse every fix would be safe too.
  expect(comparedShare(trials.filter(isHarmless))).toBeGreaterThan(0.5);
});
