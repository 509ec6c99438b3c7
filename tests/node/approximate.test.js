// Programs whose graphs are not TensorFlow's node for node. They are recorded as the conformance
// programs are, and must print the same, and say so wherever a count of nodes differs.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { run } from "../../dist/index.js";
import { differenceInOutput } from "../conformance/same-output.mjs";

const FOLDER = "tests/approximate";
const counts = ({ graphs, library = [] }) =>
  [...graphs, ...library].map(({ nodes, inner }) => nodes + (inner ?? 0));

test.each(readdirSync(FOLDER).filter((name) => name.endsWith(".py")))("%s", async (name) => {
  const recording = JSON.parse(readFileSync(`${FOLDER}/${name.replace(/py$/, "json")}`, "utf8"));
  const report = await run(readFileSync(`${FOLDER}/${name}`, "utf8"));
  expect(report.error?.message).toBeUndefined();
  expect(differenceInOutput(report.stdout, recording.stdout)).toBeUndefined();
  if (!report.notes.some((note) => note.includes("counts of nodes may differ"))) {
    expect(counts(report)).toEqual(counts(recording));
  }
});
