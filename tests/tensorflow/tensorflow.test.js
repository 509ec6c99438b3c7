// graphloop against a real TensorFlow, at test time: `npm run test:tensorflow`.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { exportGraph, run } from "../../dist/index.js";
import { LIBRARY_BUILT } from "../conformance/library-built.mjs";
import { ALL_PASSED, conformance, scratchFolder } from "../node/helpers.js";
import { randomProgram } from "../programs/random-programs.js";

const PYTHON = process.env.GRAPHLOOP_TENSORFLOW;
const RANDOM_PROGRAMS = 300;

const python = (...args) => promisify(execFile)(PYTHON, ["-B", ...args], { maxBuffer: 2 ** 28 });
const linesAfter = (label, text) =>
  text
    .split("\n")
    .flatMap((line) => (line.startsWith(label) ? JSON.parse(line.slice(label.length)) : []));

/** The session runs that a program makes on graphloop. */
async function runsOf(source) {
  const files = { "spy.py": readFileSync("tests/tensorflow/spy.py"), "program.py": source };
  const spied = `import spy\n${source.replace(/^from __future__ .*/gm, "")}`;
  // One that names compat.v1 may be written for 2.x, and must then have that API.
  const tf = source.includes("compat.v1") ? "auto" : 1;
  const { stderr, error } = await run(spied, { files, tf, file: "spied.py" });
  expect.soft(error?.message, source.slice(0, 200)).toBeUndefined();
  return linesAfter("run:", stderr);
}

/** What judge.py needs of a program, or nothing if it has no whole graph to judge. */
async function caseFor(program, stem) {
  const source = readFileSync(program, "utf8");
  const { graphs, error } = JSON.parse(readFileSync(program.replace(/py$/, "json")));
  if (error || graphs.length === 0 || graphs.some(({ name }) => name !== "graph")) return [];
  const paths = [];
  for (const graph of graphs.keys()) {
    paths.push(`${stem}-${graph}.pb`);
    writeFileSync(paths.at(-1), (await exportGraph(source, { graph })).graphDef);
  }
  // A run is replayed on the last graph, which is its own only where there is just one.
  const runs = graphs.length === 1 ? await runsOf(source) : [];
  return [{ program, graphs: paths, runs, exact: !LIBRARY_BUILT.test(source) }];
}

test("exported TF1 graphs are TensorFlow's node for node, and run there to the same values", async () => {
  const folder = scratchFolder();
  // A sketch has no recording, and that of a trap is under other arguments.
  const programs = readdirSync("tests/conformance", { recursive: true }).filter(
    (path) => path.endsWith(".tf1.py") && !/^(sketch|traps)/.test(path),
  );
  const cases = [];
  for (const [index, path] of programs.entries()) {
    cases.push(...(await caseFor(resolve("tests/conformance", path), join(folder, `${index}`))));
  }
  writeFileSync(join(folder, "cases.json"), JSON.stringify(cases));
  const { stdout } = await python("tests/tensorflow/judge.py", join(folder, "cases.json"));

  const verdicts = linesAfter("verdict:", stdout);
  const total = (name) => verdicts.reduce((sum, verdict) => sum + verdict[name], 0);
  console.log(`${verdicts.length} programs, ${total("nodes")} nodes, ${total("values")} values`);
  expect(verdicts.flatMap(({ program, faults }) => faults.map((f) => `${program}: ${f}`))).toEqual(
    [],
  );
  expect(verdicts).toHaveLength(cases.length);
  expect(total("values")).toBeGreaterThan(cases.length);
});

test(`${RANDOM_PROGRAMS} seeded random programs give the same output and graphs on both`, async () => {
  const programs = Array.from({ length: RANDOM_PROGRAMS }, (_, seed) => randomProgram(seed));
  const folder = scratchFolder(Object.fromEntries(programs));
  const paths = programs.map(([name]) => join(folder, name));
  const { stderr } = await python("tests/conformance/record.py", ...paths);
  expect(stderr.match(/^random-.*/gm), "programs that TensorFlow itself rejects").toBeNull();
  expect(await conformance("run", folder)).toBe(`run: ${RANDOM_PROGRAMS} passed, 0 failed`);
});

test("fixed programs run on TensorFlow", async () => {
  expect(await conformance("fix", "tests/conformance/loops", "--tensorflow", PYTHON)).toMatch(
    ALL_PASSED,
  );
});

test("no trap is broken by its fix", async () => {
  expect(await conformance("safe", "tests/conformance/traps", "--tensorflow", PYTHON)).toMatch(
    ALL_PASSED,
  );
});
