// What the lessons show and say, on a real TensorFlow.
import { execFile } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { run } from "../../dist/index.js";
import { readLessons, withFigures } from "../../tools/lib/lessons.js";
import { tensorflow1Python, tensorflowPython } from "../../tools/lib/tensorflow.js";
import { withInputs } from "../../web/site/lessons/inputs.ts";
import { misquotedLines } from "../lessons/transcript.js";
import { conformance, scratchFolder } from "../node/helpers.js";

const LESSONS = readLessons();
/** At full size, these take TensorFlow minutes and many gigabytes. */
const SMALLER = { million: { turns: "2000" }, "two-gigabytes": { steps: "12", every: "4" } };

const python = (path, ...args) => promisify(execFile)(path, ["-B", ...args]);

test("every program of a lesson has TensorFlow's output, errors, nodes and traces", async () => {
  const files = {};
  for (const { name, programs } of LESSONS) {
    for (const [program, whole] of Object.entries(programs)) {
      const source = withInputs(whole, SMALLER[name] ?? {});
      files[`${name}-${program}.${(await run(source)).mode}.py`] = source;
    }
  }
  const folder = scratchFolder(files);
  const paths = Object.keys(files).map((name) => join(folder, name));
  await python(tensorflowPython(), "tests/conformance/record.py", ...paths);
  expect(await conformance("run", folder)).toBe(`run: ${paths.length} passed, 0 failed`);
});

test.each([
  ["1.14", tensorflow1Python],
  ["2.19", tensorflowPython],
])("what the lessons say of TensorFlow %s is true", async (_, findPython) => {
  const { stdout } = await python(findPython(), "tests/tensorflow/claims.py");
  const claims = stdout.match(/(?<=^claim: ).*/gm).map((line) => JSON.parse(line));
  for (const [name, quotation, failure] of claims) {
    const lesson = LESSONS.find((each) => each.name === name);
    expect.soft(withFigures(lesson, lesson.text).replace(/\s+/g, " ")).toContain(quotation);
    expect.soft(failure, quotation).toBeNull();
  }
});

test("the real job's commands give the output that its lesson quotes", () => {
  const lesson = LESSONS.find(({ name }) => name === "real-job");
  const cwd = scratchFolder({ "train.py": lesson.programs.start });
  const PATH = dirname(tensorflowPython()) + delimiter + process.env.PATH;
  expect(misquotedLines(lesson, { cwd, env: { ...process.env, PATH, NO_COLOR: "1" } })).toEqual([]);
});
