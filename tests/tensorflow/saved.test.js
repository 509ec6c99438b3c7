// Has TensorFlow save graphs of many kinds, and compares `inspect` and `import_graph_def` with it.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tensorflowPython } from "../../tools/lib/tensorflow.js";
import { graphloop, scratchFolder } from "../node/helpers.js";
import { expectFrozenGraphsToRun, figuresOf } from "../node/saved.js";

function writtenBy(script) {
  const folder = scratchFolder();
  execFileSync(tensorflowPython(), [`tests/tensorflow/${script}`, folder], { stdio: "pipe" });
  return folder;
}

test("saved graphs have TensorFlow's counts, and only the faulty ones have warnings", () => {
  const cwd = writtenBy("saved_graphs.py");
  const expected = JSON.parse(readFileSync(join(cwd, "expected.json"), "utf8"));
  const found = Object.keys(expected).map((name) => {
    const { stdout } = graphloop(["inspect", name, "--json"], { cwd });
    return [name, figuresOf(JSON.parse(stdout))];
  });
  expect(found).not.toEqual([]);
  expect(Object.fromEntries(found)).toEqual(expected);
});

test("frozen graphs give TensorFlow's values", () =>
  expectFrozenGraphsToRun(writtenBy("frozen_graphs.py")));
