// The habits of a linter: settings, choosing rules, noqa, a baseline, and a quiet log.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check, rules } from "../../dist/index.js";
import { CHAIN, graphloop, scratchFolder } from "./helpers.js";

const toml = (text) => ({ "pyproject.toml": `[tool.graphloop]\n${text}\n` });
const filesNamed = ({ stdout }) => stdout.match(/^\S+(?=:\d+: warning)/gm) ?? [];
const checkIn = (files, ...args) => graphloop(["check", ...args], { cwd: scratchFolder(files) });

test("each rule has a code of its own", async () => {
  const codes = (await rules()).map(({ code }) => code);
  expect(codes.every((code) => /^GL\d{3}$/.test(code))).toBe(true);
  expect(new Set(codes).size).toBe(codes.length);
});

test.each([
  ["# noqa", 0],
  ["# noqa: GL001", 0],
  ["#NOQA:GL001", 0],
  ["# noqa: E501,GL001", 0],
  ["# noqa: E501 GL001 it is short", 0],
  ["# type: ignore # noqa: GL001", 0],
  ["# noqa: unrolled-loop", 0],
  ["# noqa: E501", 1],
  ["# noqa: GL005", 1],
  ["# noqa: GL0012", 1],
  ["# see GL001", 1],
  ['; note = "# noqa"', 1],
])("%s leaves %i findings", async (comment, count) => {
  const { findings } = await check(CHAIN.replace("  # é😀", `  ${comment}`));
  expect(findings).toHaveLength(count);
});

describe("choosing rules", () => {
  test.each([
    ["", ["--ignore", "GL001"], 0],
    ["", ["--ignore", "retracing,unrolled-loop"], 0],
    ["", ["--select", "GL005"], 0],
    ["", ["--select", "gl001"], 1],
    ["", ["--select", "GL"], 1],
    ['ignore = ["unrolled-loop"]', [], 0],
    ['select = ["GL003"]', [], 0],
    ['ignore = ["GL001"]', ["--select", "GL001"], 1],
    ['ignore = ["GL001"]', ["--ignore", "GL005"], 0],
  ])("%j with %j ends in %i", (settings, flags, status) => {
    expect(checkIn({ ...toml(settings), "a.py": CHAIN }, ".", ...flags).status).toBe(status);
  });

  test("holds for fix too", () => {
    const cwd = scratchFolder({ ...toml('ignore = ["GL001"]'), "a.py": CHAIN });
    expect(graphloop(["fix", "."], { cwd })).toMatchObject({ status: 0, stdout: "" });
  });
});

test.each([
  ['ignore = ["GL999"]', '[tool.graphloop]: "GL999" is not a rule'],
  ['exclud = ["a"]', '"exclud" is not a setting'],
  ['exclude = "a"', "exclude takes a list"],
  ["version = 3", "version takes 1 or 2"],
  ["limits = { time = -1 }", "limits.time takes a number above 0"],
  ["limits = { speed = 1 }", '"speed" is not a limit'],
  ["exclude = [", "pyproject.toml:"],
])("the setting %s is refused", (setting, message) => {
  const { status, stderr } = checkIn({ ...toml(setting), "a.py": CHAIN }, ".");
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("a limit comes from the file, unless a flag gives it", () => {
  const files = { ...toml("limits = { node = 100 }"), "a.py": CHAIN };
  const endingWith = (...flags) =>
    JSON.parse(checkIn(files, "a.py", "--json", ...flags).stdout).ending;
  expect([endingWith(), endingWith("--node-limit", "9000")]).toEqual(["limit", "finished"]);
});

describe("leaving files out", () => {
  const files = {
    ...toml('exclude = ["old/", "*_draft.py"]'),
    ".git/HEAD": "",
    ".gitignore": "out/\ngen_*.py\n",
    "src/.gitignore": "!gen_kept.py\r\n",
    "env/pyvenv.cfg": "",
    ...Object.fromEntries(
      [
        "a.py",
        "a_draft.py",
        "old/b.py",
        "out/c.py",
        "env/d.py",
        "src/gen_e.py",
        "src/gen_kept.py",
      ].map((path) => [path, CHAIN]),
    ),
  };

  test.each([
    [".", ["a.py", "src/gen_kept.py"]],
    ["src", ["src/gen_kept.py"]],
    ["out", ["out/c.py"]],
    ["old/b.py", ["old/b.py"]],
  ])("check %s", (path, named) => expect(filesNamed(checkIn(files, path))).toEqual(named));

  test("a module that is excluded is neither reported nor changed", () => {
    const module = `import tensorflow as tf\ndef decay(x):\n    for i in range(300):\n        x = x * 0.99\n    return x\n`;
    const main =
      "import tensorflow as tf\nfrom vendored import decay\nprint(tf.Session().run(decay(tf.ones([2]))))\n";
    const cwd = scratchFolder({
      ...toml('exclude = ["vendored.py"]'),
      "vendored.py": module,
      "main.py": main,
    });
    expect(graphloop(["check", "."], { cwd })).toMatchObject({ status: 0, stdout: "" });
    expect(graphloop(["fix", ".", "--write"], { cwd }).stderr).toContain("it is excluded");
    expect(readFileSync(join(cwd, "vendored.py"), "utf8")).toBe(module);
  });
});

describe("a baseline", () => {
  const BASELINE = ["--baseline", "known.json"];

  test("hides what it lists, wherever that moves, and nothing else", () => {
    const cwd = scratchFolder({ "a.py": CHAIN });
    const checkAll = (...flags) => graphloop(["check", ".", ...BASELINE, ...flags], { cwd });
    expect(checkAll()).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--update-baseline"),
    });
    expect(checkAll("--update-baseline").status).toBe(0);
    writeFileSync(join(cwd, "a.py"), `# A new line.\n${CHAIN}`);
    expect(checkAll()).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("1 more in the baseline"),
    });
    writeFileSync(join(cwd, "b.py"), CHAIN);
    expect(filesNamed(checkAll())).toEqual(["b.py"]);
    graphloop(["check", "b.py", ...BASELINE, "--update-baseline"], { cwd });
    expect(checkAll().status).toBe(0);
  });

  test("of format 1 is read, from the settings and from another folder", () => {
    const entry = {
      file: "src/a.py",
      rule: "unrolled-loop",
      source: "level = level * decay  # é😀",
    };
    const known = JSON.stringify({ version: 1, findings: [entry] });
    const top = scratchFolder({
      ...toml('baseline = "known.json"'),
      "known.json": known,
      "src/a.py": CHAIN,
    });
    expect(graphloop(["check", "."], { cwd: join(top, "src") }).status).toBe(0);
  });

  test("never replaces a file that is something else", () => {
    const cwd = scratchFolder({ "a.py": CHAIN, "known.json": '{"name": "mine"}' });
    const { status } = graphloop(["check", ".", ...BASELINE, "--update-baseline"], { cwd });
    expect([status, readFileSync(join(cwd, "known.json"), "utf8")]).toEqual([
      2,
      '{"name": "mine"}',
    ]);
  });
});

test("the log has findings and one summary, or less, or more", () => {
  const files = { "a.py": `import a_missing_one\n${CHAIN}` };
  const logWith = (...flags) => {
    const ran = checkIn(files, ".", ...flags);
    expect(filesNamed(ran)).toEqual(["a.py"]);
    return ran.stderr;
  };
  expect(logWith()).toMatch(/^1 problem in 1 file\. [^\n]+\n$/);
  expect(logWith("--quiet")).toBe("");
  expect(logWith("--verbose")).toMatch(/Traceback.*assumed: /s);
});
