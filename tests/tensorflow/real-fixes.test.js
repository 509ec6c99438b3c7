// `fix --python`: fixes that are judged by running both versions on a real TensorFlow.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { CLI, graphloop, scratchFolder } from "../node/helpers.js";

const REAL = process.env.GRAPHLOOP_TENSORFLOW;
const WARM = resolve("tests/tensorflow/warm_python.py");
const home = fs.mkdtempSync(join(tmpdir(), "graphloop-"));
const PYTHON = join(home, "python");
let server;

beforeAll(async () => {
  const socket = join(home, "socket");
  const script = `#!/bin/sh\nexec "${REAL}" -I -S "${WARM}" "${socket}" "$@"\n`;
  fs.writeFileSync(PYTHON, script, { mode: 0o755 });
  server = spawn(REAL, ["-c", fs.readFileSync(WARM, "utf8"), "serve", socket], {
    stdio: ["pipe", "pipe", "ignore"],
  });
  await once(server.stdout, "data");
}, 600_000);

afterAll(() => {
  server.stdin.end();
  fs.rmSync(home, { recursive: true });
});

/** The engine lacks h5py, and so can only sketch what starts with this. The seed rules out a fresh graph. */
const HEAD = `import sys, time, h5py
import tensorflow.compat.v1 as tf
tf.disable_eager_execution()
tf.set_random_seed(1)
`;

const GROWS = `${HEAD}w = tf.Variable(tf.random_normal([3]), name="w")
sess = tf.Session()
sess.run(tf.global_variables_initializer())
for step in range(int(sys.argv[1])):
    began = time.time()
    value = sess.run(tf.reduce_sum(w * 2.0) + step)
    print("step", step, "took %.1f" % (time.time() - began))
with open("log.txt", "a") as log:
    log.write("%.3f\\n" % value)
`;

function fixed(files, { args = ["--", "30"], target = "job.py", spoil, python = PYTHON } = {}) {
  const cwd = scratchFolder(files);
  const env = { ...process.env, ...(spoil && { SPOIL: JSON.stringify(spoil) }) };
  const { stdout } = graphloop(["fix", target, "--json", "--write", "--python", python, ...args], {
    cwd,
    env,
  });
  const report = JSON.parse(stdout);
  const read = (name) => fs.readFileSync(join(cwd, name), "utf8");
  return { ...report, cwd, read, left: report.findings.flatMap(({ fixes }) => fixes) };
}

const checksOf = ({ checks }) => checks.map(({ name }) => name.replace(/ on TensorFlow .*/, ""));

test("a sketched script's fix is verified, and the job changes none of the user's files", () => {
  const { applied, findings, read, cwd } = fixed(
    { "job.py": GROWS, "log.txt": "mine\n" },
    { python: REAL },
  );
  expect(applied).toMatchObject([{ status: "verified", file: "job.py", line: 10 }]);
  expect(checksOf(applied[0])).toEqual([
    "smaller graph",
    "fetched values",
    "final variables",
    "output",
    "files",
  ]);
  expect(applied[0].after.nodes).toBeLessThan(applied[0].before.nodes / 4);
  expect(findings).toEqual([]);
  expect(read("job.py")).toContain("placeholder");
  expect(read("log.txt")).toBe("mine\n");
  expect(fs.readdirSync(cwd).sort()).toEqual(["job.py", "log.txt"]);
});

describe("a wrong fix fails", () => {
  // Only the fixed text has a feed.
  const adding = (code) => ["step})\n", `step})\n    ${code}\n`];
  test.each([
    ["another value", ["step})", "step + 1})"], /^fetched values/],
    ["a value that is off by a thousandth", ["step})", "step * 1.001})"], /^fetched values/],
    ["one more result", adding("sess.run(w)"), /^fetched values/],
    ["another variable", adding("if step == 29: w.load([0, 0, 0], sess)"), /^final variables/],
    ["other output", adding("print('hello')"), /^output/],
    ["another number beside a timing", adding("step += 1"), /^output/],
    ["another file", adding("value += 1"), /^files/],
    ["a crash", adding("1 / (20 - step)"), /exits with 1 \(ZeroDivisionError/],
    ["another exit status", adding("sys.exit(3)"), /exits with 3/],
    ["no gain", adding("[tf.no_op() for _ in range(9)]"), /^smaller graph/],
  ])("with %s", (_, spoil, reason) => {
    const { applied, left, read } = fixed(
      { "job.py": GROWS },
      { spoil, args: ["--unsafe", "--", "30"] },
    );
    expect(applied).toEqual([]);
    expect(left[0]).toMatchObject({ status: "failed", reason: expect.stringMatching(reason) });
    expect(read("job.py")).toBe(GROWS);
  });
});

test.each([
  [
    "whose results vary by themselves",
    "w * 2.0",
    "w * float(os.getpid())",
    /two runs of the original differ/,
  ],
  ["that fails", "with open", "1 / 0\nwith open", /the original exits with 1/],
  [
    "whose loop does not run",
    "range(int(sys.argv[1]))",
    "range(30 * (h5py.__name__ == 'x'))",
    /did not run/,
  ],
])("the fix of a job %s is unverified", (_, old, text, reason) => {
  const job = `import os\nvalue = 0\n${GROWS.replace(old, text)}`;
  const { applied, left } = fixed({ "job.py": job });
  expect(applied).toEqual([]);
  expect(left[0]).toMatchObject({ status: "unverified", reason: expect.stringMatching(reason) });
});

test("random draws, counts of nodes and a finalized graph do not keep a fix from being verified", () => {
  const jobs = [
    GROWS.replace("w * 2.0", "w * tf.random_uniform([3])").replace("tf.set_random_seed(1)", ""),
    `${GROWS}print(len(sess.graph.get_operations()), "nodes")\n`,
    GROWS.replace("for step", "sess.graph.finalize()\nfor step"),
  ];
  for (const job of jobs) {
    const { applied, left } = fixed({ "job.py": job });
    expect
      .soft({ applied, left }, job)
      .toMatchObject({ applied: [{ status: "verified" }], left: [] });
  }
});

test("a recorded module gets several fixes in turn, each with its line as it was given", () => {
  const loop = (name) =>
    `    for step in range(30):\n        print(sess.run(tf.${name}(w + step)))\n`;
  const work = `${HEAD}\ndef main():\n    w = tf.ones([2])\n    sess = tf.Session()\n${loop("sin")}${loop("cos")}`;
  const files = { "pkg/__init__.py": "", "pkg/__main__.py": "from pkg import work\nwork.main()\n" };
  const cwd = scratchFolder({ ...files, "pkg/work.py": work.replaceAll("\n", "\r\n") });
  graphloop(["record", "--", PYTHON, "-m", "pkg"], { cwd });
  const record = fs.readFileSync(join(cwd, "run.graphloop"), "utf8");
  const { stdout } = graphloop(["fix", "run.graphloop", "--json", "--write", "--python", PYTHON], {
    cwd,
  });
  const { applied, findings } = JSON.parse(stdout);
  expect(applied.map(({ file, line, status }) => `${file}:${line} ${status}`).sort()).toEqual([
    "pkg/work.py:10 verified",
    "pkg/work.py:12 verified",
  ]);
  expect(findings).toEqual([]);
  expect(fs.readFileSync(join(cwd, "pkg/work.py"), "utf8")).not.toMatch(/[^\r]\n/);
  expect(fs.readFileSync(join(cwd, "run.graphloop"), "utf8")).toBe(record);
});

test("a fix that the engine verifies must pass on TensorFlow too", () => {
  const job = GROWS.replace(", h5py", "");
  const { applied } = fixed({ "job.py": job });
  expect(checksOf(applied[0])).toContain("1 turn");
  expect(applied[0].checks.at(-1).name).toMatch(/on TensorFlow \d/);
  const { left } = fixed({ "job.py": job }, { spoil: ["step})", "step + 1})"] });
  expect(left[0].status).toBe("failed");
});

test("an absolute path into the project leads to the copy, or is refused", () => {
  const cwd = fs.realpathSync(scratchFolder({ "log.txt": "mine\n" }));
  const log = join(cwd, "log.txt");
  const statusWith = (path) => {
    fs.writeFileSync(join(cwd, "job.py"), GROWS.replace('"log.txt"', path));
    const args = ["fix", "job.py", "--json", "--python", PYTHON, "--", "30", log];
    const { applied, findings } = JSON.parse(graphloop(args, { cwd }).stdout);
    return (applied[0] ?? findings[0].fixes[0]).status;
  };
  expect(statusWith("sys.argv[2]")).toBe("verified");
  expect(statusWith(JSON.stringify(log))).toBe("unverified");
  expect(fs.readFileSync(log, "utf8")).toBe("mine\n");
});

test("Ctrl-C ends the job and leaves no copy", async () => {
  const temporary = scratchFolder();
  const mark = join(scratchFolder(), "mark");
  const cwd = scratchFolder({
    "job.py": `import os, time\nopen(${JSON.stringify(mark)}, "w").write(str(os.getpid()))\ntime.sleep(500)\n`,
  });
  const env = { ...process.env, TMPDIR: temporary };
  const cli = spawn(process.execPath, [CLI, "fix", "job.py", "--python", REAL], { cwd, env });
  await vi.waitUntil(() => fs.existsSync(mark) && fs.readFileSync(mark, "utf8"), 60_000);
  cli.kill("SIGINT");
  expect(await once(cli, "exit")).toEqual([2, null]);
  expect(fs.readdirSync(temporary)).toEqual([]);
  expect(() => process.kill(Number(fs.readFileSync(mark, "utf8")), 0)).toThrow();
});
