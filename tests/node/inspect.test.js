// `inspect` on files that TensorFlow wrote. tests/tensorflow/saved.test.js has many more of them.
import { createReadStream, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { exportGraph, inspect, rules, run } from "../../dist/index.js";
import expected from "../saved/expected.json";
import { CHAIN, graphloop, scratchFolder } from "./helpers.js";
import { figuresOf } from "./saved.js";

const sample = (name) => readFileSync(`tests/saved/${name}`);
const inspectIn = (cwd, ...args) => graphloop(["inspect", ...args], { cwd });
const inspectSamples = (...args) => inspectIn("tests/saved", ...args);

test.each(Object.keys(expected))("%s has TensorFlow's counts, and the right warnings", (name) => {
  const { stdout, status } = inspectSamples(name, "--json");
  const report = JSON.parse(stdout);
  expect(figuresOf(report)).toEqual(expected[name]);
  expect([report.basis, status]).toEqual(["saved", expected[name].warnings.length ? 1 : 0]);
  expect(report.saved.parts.reduce((sum, { bytes }) => sum + bytes, 0)).toBe(
    report.saved.fileBytes,
  );
});

test("a report has every field that a run's has, and its findings the engine's rules", async () => {
  const codes = new Map((await rules()).map(({ name, code }) => [name, code]));
  const source = readFileSync("cpp/saved/findings.cpp", "utf8");
  const used = Array.from(source.matchAll(/Rule k\w+\{"(.*)", "(.*)"\}/g), (found) =>
    found.slice(1),
  );
  expect(used).not.toEqual([]);
  expect(used).toEqual(used.map(([name]) => [name, codes.get(name)]));
  const [ran, saved] = [await run(CHAIN), await inspect(sample("chain.pb"))];
  expect(Object.keys(saved)).toEqual(expect.arrayContaining(Object.keys(ran)));
  expect(Object.keys(saved.findings[0])).toEqual(
    expect.arrayContaining(Object.keys(ran.findings[0])),
  );
});

test("an exported graph has the finding of the run that made it", async () => {
  const { graphDef, graphs, findings } = await exportGraph(CHAIN, { format: "pbtxt" });
  const report = await inspect(graphDef);
  expect(report.graphs[0]).toMatchObject({ nodes: graphs[0].nodes, bytes: graphs[0].bytes });
  expect(report.findings).toMatchObject([{ rule: "unrolled-loop", turns: 594 }]);
  expect(report.findings[0].forecast.turn / findings[0].forecast.turn).toBeCloseTo(1, 1);
});

test("two checkpoints give what was added and a forecast, in either order or as a folder", () => {
  const [first, last] = ["scatter-20.meta", "scatter-60.meta"];
  const folder = scratchFolder({ [first]: sample(first), [last]: sample(last), checkpoint: "" });
  const bytes = expected[last].bytes - expected[first].bytes;
  for (const paths of [[first, last], [last, "scatter-20"], ["."]]) {
    const { growth, series } = JSON.parse(inspectIn(folder, ...paths, "--json").stdout).saved;
    expect(growth).toMatchObject({ since: first, nodes: 120, bytes, steps: [20, 60] });
    expect(growth.stepAtLimit / (2 ** 31 / (bytes / 40))).toBeCloseTo(0.95, 1);
    expect(series).toMatchObject([{ op: "ScatterNdUpdate", turns: 60, addedTurns: 40 }]);
  }
  expect(inspectIn(folder, first, last, "--steps", "0,4000").stdout).toMatch(
    /over 4,000 steps\.\nForecast: the GraphDef reaches 2 GB at step 4\d\d,\d{3},\d{3}\./,
  );
});

test("the graphs of two jobs get no forecast", async () => {
  const options = { later: sample("trained.meta"), steps: [1, 2] };
  const { saved, notes, findings } = await inspect(sample("chain.pb"), options);
  expect([saved.growth.stepAtLimit, findings]).toEqual([undefined, []]);
  expect(notes.join()).toMatch(/did not grow from it/);
});

test("each format of output has the finding", () => {
  expect(inspectSamples("savers.meta").stdout).toMatch(
    /savers.meta: warning\[op-in-loop\] A Saver made 12 times.*tf\.train\.Saver\(\)/s,
  );
  expect(inspectSamples("savers.meta", "--format", "github").stdout).toMatch(
    /^::warning file=savers.meta,title=op-in-loop::A Saver/,
  );
  const { runs } = JSON.parse(inspectSamples("savers.meta", "--format", "sarif").stdout);
  expect(runs[0].results).toMatchObject([{ ruleId: "op-in-loop", level: "warning" }]);
});

test("a cut file gets an error, and a report on what could be read", () => {
  const input = sample("scatter-60.meta").subarray(0, 20_000);
  const { stdout, stderr, status } = graphloop(["inspect", "-"], { input });
  expect(stderr).toMatch(/<stdin>: The file is cut short: it ends after 20,000 bytes/);
  expect(stdout).toMatch(/warning\[op-in-loop\] 3\d copies of `ScatterNdUpdate`/);
  expect(status).toBe(2);
});

test.each([
  ["model.h5", Buffer.from("\x89HDF\r\n", "latin1"), /HDF5/],
  ["model.ckpt.index", Buffer.from([0, 0, 6, 8, 1]), /Open the \.meta file/],
  ["empty.pb", "", /empty file/],
  ["labels.pbtxt", "item { id: 1 }", /not a GraphDef/],
  ["events.out.tfevents.2", sample("events.out.tfevents.1").subarray(0, 40), /holds no graph/],
])("%s is refused for what it is", async (name, bytes, reason) => {
  const report = await inspect({ name, contents: Buffer.from(bytes) });
  expect(report).toMatchObject({ ending: "failed", graphs: [], findings: [] });
  expect(report.error.message).toMatch(reason);
});

test("a name in a file cannot drive the terminal, and check points to inspect", () => {
  const cwd = scratchFolder({ "a.pbtxt": 'node { name: "\\033[2J" op: "New\\nOp" }' });
  expect(inspectIn(cwd, "a.pbtxt").stdout).toMatch(/New\\x0aOp.*\\x1b\[2J/s);
  expect(graphloop(["check", "a.pbtxt"], { cwd }).stderr).toMatch(/graphloop inspect/);
});

test("the API takes a File and a stream, draws, stops, and rejects what is no file", async () => {
  let pictures;
  const onPicture = (drawn) => {
    pictures = drawn;
  };
  const file = new File([sample("scatter-60.meta")], "a.meta");
  const report = await inspect(file, { onPicture });
  expect(report.file).toBe("a.meta");
  expect(pictures[0].children.map(({ label }) => label)).toEqual([
    "zeros",
    "table",
    "save",
    "ScatterNdUpdate",
  ]);
  expect(pictures[0].children[3]).toMatchObject({ kind: "loop", repeats: 60, end: 196 });
  const stream = createReadStream("tests/saved/scatter-60.meta", { highWaterMark: 100 });
  expect((await inspect(stream)).saved).toEqual(report.saved);
  expect((await inspect(file, { signal: AbortSignal.abort() })).ending).toBe("stopped");
  await expect(inspect("a.meta")).rejects.toThrow(TypeError);
  await expect(inspect(file, { later: file, steps: [2, 1] })).rejects.toThrow(TypeError);
});
