// The `>>>` examples of the installed TensorFlow's and Keras's docstrings, on graphloop.
// GRAPHLOOP_EXAMPLES is a pattern for the names to run. build/docstrings.json gets each outcome.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { run } from "../../dist/index.js";
import { cacheFolder } from "../../tools/lib/conda.js";
import { differenceInOutput } from "../conformance/same-output.mjs";
import { scratchFolder } from "../node/helpers.js";

const PYTHON = process.env.GRAPHLOOP_TENSORFLOW;
const SCRIPT = "tests/tensorflow/docstrings.py";
const CHOSEN = new RegExp(process.env.GRAPHLOOP_EXAMPLES ?? "");
const SHARE_THAT_MUST_AGREE = 0.7;
// What should be zero is rounding error on both sides.
const SLACK = 1e-6;

/** The examples that TensorFlow runs to the same output twice. That takes minutes, so it is kept. */
function repeatableExamples() {
  const digest = createHash("sha256").update(PYTHON).update(readFileSync(SCRIPT)).digest("hex");
  const kept = join(cacheFolder(), `docstrings-${digest.slice(0, 8)}.json`);
  if (!existsSync(kept)) {
    const first = join(scratchFolder(), "first.json");
    execFileSync(PYTHON, ["-B", SCRIPT, first]);
    execFileSync(PYTHON, ["-B", SCRIPT, kept, first]);
  }
  return JSON.parse(readFileSync(kept, "utf8"));
}

async function outcomeOf({ name, source, stdout: wanted }) {
  const { stdout, error } = await run(source, { tf: 2 });
  // What a program printed before it stopped must be right too.
  const lines = stdout.split("\n").length - 1;
  const reached = error ? wanted.split("\n").slice(0, lines).join("\n") : wanted;
  const difference = differenceInOutput(stdout, reached, SLACK);
  const verdict = difference ? "differs" : error ? "stops" : "agrees";
  return { name, verdict, cause: error?.cause, reason: difference ?? error?.message };
}

test("most docstring examples agree, and none runs to another value", {
  timeout: 3_600_000,
}, async () => {
  const outcomes = [];
  for (const example of repeatableExamples()) {
    if (CHOSEN.test(example.name)) outcomes.push(await outcomeOf(example));
  }
  mkdirSync("build", { recursive: true });
  writeFileSync("build/docstrings.json", JSON.stringify(outcomes, null, 1));

  const agreeing = (some) => some.filter(({ verdict }) => verdict === "agrees").length;
  for (const library of ["tf", "keras"]) {
    const own = outcomes.filter(({ name }) => name.startsWith(library));
    console.log(`${library}: ${agreeing(own)} of ${own.length} agree`);
  }
  const wrong = outcomes.filter(({ verdict }) => verdict === "differs");
  expect.soft(wrong.map(({ name, reason }) => `${name}: ${reason}`)).toEqual([]);
  expect(agreeing(outcomes) / outcomes.length).toBeGreaterThanOrEqual(SHARE_THAT_MUST_AGREE);
});
