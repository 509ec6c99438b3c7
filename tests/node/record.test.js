// Records that real TensorFlow left in tests/records, and `record` itself on commands that need
// none. tests/tensorflow/record.test.js has the probe at work.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkRecord } from "../../dist/index.js";
import { CLI, graphloop, scratchFolder } from "./helpers.js";

const stored = (name) => readFileSync(`tests/records/${name}.graphloop`, "utf8");
const ASSIGNS = stored("format-1-tf1.14");
const RETRACES = stored("format-1-tf2.19");
const brief = ({ findings }) =>
  findings.map(
    ({ rule, severity, locations: [at] }) => `${rule} ${severity} ${at.file}:${at.line}`,
  );
const rowsOf = (record) =>
  record
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const textOf = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const check = (files, ...flags) =>
  graphloop(["check", "run.graphloop", ...flags], { cwd: scratchFolder(files) });

describe("a record of format 1", () => {
  test("from TensorFlow 1.14 opens whole", async () => {
    const report = await checkRecord(ASSIGNS);
    expect(brief(report)).toEqual(["op-in-loop warning agent.py:15"]);
    expect(report).toMatchObject({
      basis: "recorded",
      file: "train.py",
      mode: "tf1",
      ending: "finished",
    });
    expect(report.findings[0]).toMatchObject({ turns: 120, nodesPerTurn: 2, estimated: false });
    expect(report.findings[0].fixes[0]).toMatchObject({ status: "unverified" });
    expect(report.moduleCosts).toContainEqual(expect.objectContaining({ line: 15, nodes: 240 }));
    expect(report.recorded).toMatchObject({ tensorflow: "1.14.0", processes: 1 });
    expect(report.recorded.stepSeconds.last).toBeGreaterThan(report.recorded.stepSeconds.first);
    expect(report.recorded.residentBytes.peak).toBeGreaterThan(report.recorded.residentBytes.first);
    expect(report.inconclusive).toBeUndefined();
  });

  test("from TensorFlow 2.19 opens whole", async () => {
    const report = await checkRecord(new TextEncoder().encode(RETRACES));
    expect(brief(report).sort()).toEqual([
      "model-per-item warning serve.py:22",
      "retracing warning serve.py:17",
    ]);
    expect(report.findings.find(({ rule }) => rule === "retracing").message).toMatch(
      "the shape of `words` changes ((11,), then (12,))",
    );
    expect(report.graphs).toHaveLength(12);
    expect(report.library).toHaveLength(7);
  });
});

describe("check", () => {
  test("gives the finding and what was measured, and needs no source on disk", () => {
    const { status, stdout, stderr } = check({ "run.graphloop": ASSIGNS });
    expect(stdout).toMatch(/^agent\.py:15: warning\[op-in-loop\]/);
    expect(stderr).toMatch(/Its memory went from \d+ MB to \d+ MB\. A step took .* at first/);
    expect(status).toBe(1);
  });

  test("takes the flags of any check", () => {
    const files = { "run.graphloop": ASSIGNS };
    expect(check(files, "--ignore", "op-in-loop").status).toBe(0);
    expect(check(files, "--ignore", "GL003", "--max-nodes", "100").stdout).toMatch(
      /error\[max-nodes\]/,
    );
    expect(check(files, "--format", "github").stdout).toMatch(/^::warning file=agent\.py,line=15/);
    expect(JSON.parse(check(files, "--format", "sarif").stdout).runs[0].results).toHaveLength(1);
  });

  test("reads the parts of a job that was killed along with `record`, and each fault once", () => {
    const [part] = rowsOf(ASSIGNS);
    const text = textOf([{ ...part, ending: "unfinished" }]);
    const parts = {
      "run.graphloop.0123456789ab.part": text,
      "run.graphloop.ba9876543210.part": text,
    };
    const report = JSON.parse(check({ "run.graphloop": "", ...parts }, "--json").stdout);
    expect(report).toMatchObject({ ending: "stopped", recorded: { processes: 2 } });
    expect(brief(report)).toEqual(["op-in-loop warning agent.py:15"]);
    expect(report.graphs).toHaveLength(2);
  });

  test("reads records that were joined, or saved again on Windows", async () => {
    const joined = `\uFEFF${(ASSIGNS + RETRACES).replaceAll("\n", "\r\n")}`;
    expect((await checkRecord(joined)).findings).toHaveLength(3);
  });

  test.each([
    ["cut short", ASSIGNS.slice(0, 900), /line 1 is cut short/],
    ["of something else", "print(1)\n", /not a record/],
    ["empty", "", /nothing was recorded/],
    ["from a later release", '{"graphloop": 2}\n', /format 2, which needs a later graphloop/],
    [
      "with a wrong index",
      ASSIGNS.replace('"stack":[', '"stack":[9999,'),
      /an index that leads nowhere/,
    ],
  ])("refuses a record that is %s", (_, record, message) => {
    const { status, stderr } = check({ "run.graphloop": record });
    expect(stderr).toMatch(message);
    expect(status).toBe(2);
  });

  test("finds the line in a file that has coroutines, and writes no fix there", async () => {
    const [part, command] = rowsOf(ASSIGNS);
    part.profile.files[1].text += "async def serve(queue):\n    await queue.get()\n";
    const report = await checkRecord(textOf([part, command]));
    expect(brief(report)).toEqual(["op-in-loop warning agent.py:15"]);
    expect(report.findings[0].fixes).toEqual([]);
    expect(report.inconclusive).toBeUndefined();
  });

  test("calls nothing clean that was not all seen", async () => {
    const [part, command] = rowsOf(ASSIGNS);
    const why = async (...rows) => (await checkRecord(textOf(rows))).inconclusive;
    expect(await why(part, { graphloop: 1, command: { status: 137, signal: "SIGKILL" } })).toMatch(
      /SIGKILL/,
    );
    expect(await why(part, command, "half a line")).toMatch(/line 3 of the record is damaged/);
    expect(await why({ ...part, unownedNodes: 200 }, command)).toMatch(/--include/);
    part.profile.files[1].text += "type Weights = list\n";
    expect(await why(part, command)).toMatch(/agent\.py:\d+: the 'type' statement/);
  });
});

describe("record", () => {
  const record = (cwd, ...args) => graphloop(["record", ...args], { cwd, input: "in" });
  const node = (code) => ["--", process.execPath, "-e", code];

  test("passes on the command's input, output and status", () => {
    const code = "process.stdout.write(require('fs').readFileSync(0) + '!'); process.exitCode = 7";
    const folder = scratchFolder();
    const { status, stdout, stderr } = record(folder, ...node(code));
    expect([status, stdout]).toEqual([7, "in!"]);
    expect(stderr).toMatch(/nothing was recorded/);
    expect(readdirSync(folder)).toEqual(["run.graphloop"]);
  });

  test("dies of the signal that its command died of", () => {
    const { signal } = record(scratchFolder(), ...node("process.kill(process.pid, 'SIGKILL')"));
    expect(signal).toBe("SIGKILL");
  });

  test("hands a signal to the command", async () => {
    const code =
      "process.on('SIGTERM', () => process.exit(42)); console.log(); setInterval(() => {}, 99)";
    const child = spawn(process.execPath, [CLI, "record", ...node(code)], { cwd: scratchFolder() });
    await once(child.stdout, "data");
    child.kill("SIGTERM");
    expect(await once(child, "exit")).toEqual([42, null]);
  });

  test("ends a long command, and calls that a success", () => {
    const folder = scratchFolder();
    expect(record(folder, "--stop-after", "0.1", ...node("setInterval(() => {}, 99)")).status).toBe(
      0,
    );
    expect(rowsOf(readFileSync(join(folder, "run.graphloop"), "utf8"))).toEqual([
      { graphloop: 1, command: { status: 0, stoppedAfter: 0.1 } },
    ]);
  });

  test.each([
    [["python", "train.py"], /put -- before the command/],
    [[], /needs a command/],
    [["-o", "train.py", "--", "true"], /ends in \.graphloop/],
    [["--stop-after", "soon", "--", "true"], /number of seconds/],
    [["--", "no-such-python"], /cannot run no-such-python/],
  ])("refuses %j, and keeps the last record", (args, message) => {
    const folder = scratchFolder({ "run.graphloop": ASSIGNS });
    const { status, stderr } = record(folder, ...args);
    expect(stderr).toMatch(message);
    expect(status).toBe(2);
    expect(readFileSync(join(folder, "run.graphloop"), "utf8")).toBe(ASSIGNS);
  });

  const hasPython = spawnSync("python3", ["-V"]).status === 0;

  test.runIf(hasPython)("steps aside, once, from a TensorFlow that it does not know", () => {
    const folder = scratchFolder({
      "tensorflow/python/framework/ops.py": "class Graph: pass\n",
      "own/sitecustomize.py": "print('customised')\n",
      "job.py": "import tensorflow.python.framework.ops\nimport decimal\nprint('done')\n",
    });
    const env = { ...process.env, PYTHONPATH: join(folder, "own") };
    const job = graphloop(["record", "--", "python3", "-B", "job.py"], { cwd: folder, env });
    expect([job.status, job.stdout]).toEqual([0, "customised\ndone\n"]);
    expect(job.stderr).toMatch(/^graphloop: recording has stopped, because .*\n$/);
    const { status, stderr } = graphloop(["check", "run.graphloop"], { cwd: folder });
    expect(stderr).toMatch(/recording stopped early/);
    expect(status).toBe(2);
  });

  test("is one file on the site", () => {
    const probe = readFileSync("dist/site/graphloop_probe.py", "utf8");
    const names = Array.from(
      probe.matchAll(/^(?:def |class )(\w+)|^(\w+)(?::.*)? = /gm),
      (m) => m[1] ?? m[2],
    );
    expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
    expect(probe).not.toMatch(/^from \./m);
  });
});
