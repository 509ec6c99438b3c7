// Every verified fix in the snapshots of tests/fixes, on a real TensorFlow.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder } from "../node/helpers.js";

const FOLDER = "tests/fixes";
const NUMBER = /-?\d+\.?\d*(?:e[-+]?\d+)?/g;
const VERIFIED_FIX = /^@@ ([\w-]+), verified.*\n@@ .*\n((?:[ +-].*\n|\n)*)/gm;

/** Keras 3 took the 1.x RNN cells out of TensorFlow, so not even the original runs there. */
const NEEDS_TENSORFLOW_1 = ["lstm-with-reuse.tf1.py"];

const afterDiff = (diff) => diff.replace(/^-.*\n/gm, "").replace(/^[ +]/gm, "");

/** A print in a tf.function runs once for each trace, and a fix means there to be fewer. */
const withoutTraces = (output) => output.replaceAll("tracing\n", "");

function expectSameOutput(got, want, name) {
  const words = (text) => withoutTraces(text).replace(NUMBER, "#").replace(/\s/g, "");
  expect.soft(words(got), name).toBe(words(want));
  const numbers = got.match(NUMBER) ?? [];
  for (const [i, wanted] of (want.match(NUMBER) ?? []).entries()) {
    expect.soft(Math.abs(numbers[i] - wanted), name).toBeLessThan(1e-4 * Math.abs(wanted) + 1e-5);
  }
}

test("each verified fix runs on TensorFlow and prints what the original does", async () => {
  const sources = {};
  const originals = new Map();
  for (const snapshot of readdirSync(FOLDER).filter((name) => name.endsWith(".snap"))) {
    const program = snapshot.replace(/snap$/, "py");
    if (NEEDS_TENSORFLOW_1.includes(program)) continue;
    const fixes = readFileSync(join(FOLDER, snapshot), "utf8").matchAll(VERIFIED_FIX);
    for (const [index, [, id, diff]] of [...fixes].entries()) {
      sources[program] = readFileSync(join(FOLDER, program), "utf8");
      sources[`${id}-${index}-${program}`] = afterDiff(diff);
      originals.set(`${id}-${index}-${program}`, program);
    }
  }
  const folder = scratchFolder(sources);
  const paths = Object.keys(sources).map((name) => join(folder, name));
  const python = process.env.GRAPHLOOP_TENSORFLOW;
  await promisify(execFile)(python, ["-B", "tests/conformance/record.py", ...paths]);

  const recording = (name) => JSON.parse(readFileSync(join(folder, name.replace(/py$/, "json"))));
  expect(originals.size).toBeGreaterThan(0);
  for (const [fixed, original] of originals) {
    const [got, want] = [recording(fixed), recording(original)];
    expect.soft(got.error, fixed).toBeNull();
    if (!want.error) expectSameOutput(got.stdout, want.stdout, fixed);
  }
});
