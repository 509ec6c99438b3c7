// `fix` from a stored record, and the parts of `fix --python` that need no TensorFlow.
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Copy } from "../../web/cli/real/copy.ts";
import { compareFetched, compareVariables } from "../../web/cli/real/results.ts";
import { compareTexts } from "../../web/cli/real/texts.ts";
import { graphloop, scratchFolder } from "./helpers.js";

/** Of train.py, which imports a library that the engine lacks, and whose loop is in model.py. */
const RECORD = fs.readFileSync("tests/records/two-files.graphloop", "utf8");
const FILES = Object.fromEntries(
  JSON.parse(RECORD.split("\n")[0]).profile.files.map(({ path, text }) => [path, text]),
);

function fixIn(files, args, { record = "run.graphloop", from = "." } = {}) {
  const folder = scratchFolder({ [record]: RECORD, ...files });
  const path = join(folder, record);
  const result = graphloop(["fix", path, ...args], { cwd: join(folder, from) });
  return { ...result, read: (name) => fs.readFileSync(join(folder, name), "utf8") };
}

describe("fix from a record", () => {
  test("applies nothing unverified, and says how to get it", () => {
    const { status, stderr, read } = fixIn(FILES, ["--write"]);
    expect(status).toBe(0);
    expect(stderr).toMatch(/left model\.py:\d+.*unverified.*--python PATH.*--unsafe/s);
    expect(read("model.py")).toBe(FILES["model.py"]);
  });

  test("--unsafe edits the module, and keeps its line ends and its byte-order mark", () => {
    const asOnWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const report = JSON.parse(fixIn(FILES, ["--unsafe", "--json"]).stdout);
    expect(report).toMatchObject({ basis: "recorded", source: FILES["train.py"], findings: [] });
    expect(report.applied).toMatchObject([{ file: "model.py", status: "unverified" }]);
    expect(report.changedFiles["model.py"]).toContain("placeholder");
    const { read } = fixIn({ ...FILES, "model.py": asOnWindows(FILES["model.py"]) }, [
      "--unsafe",
      "--write",
    ]);
    expect(read("model.py")).toBe(asOnWindows(report.changedFiles["model.py"]));
  });

  test("finds the files in the current folder, or else beside the record", () => {
    const diffOf = (where) => fixIn({ ...FILES, "logs/other": "" }, ["--unsafe"], where).stdout;
    expect(diffOf({ record: "logs/run.graphloop" })).toContain("+++ b/model.py");
    expect(diffOf({ from: "logs" })).toContain("+++ b/../model.py");
  });

  test("--ignore leaves a rule out", () => {
    const [{ rule }] = JSON.parse(fixIn(FILES, ["--json"]).stdout).findings;
    expect(fixIn(FILES, ["--unsafe", "--ignore", rule]).stdout).toBe("");
  });

  test.each(["model.py", "train.py"])("edits nothing once %s has changed", (name) => {
    const { stdout, stderr } = fixIn({ ...FILES, [name]: `${FILES[name]}# later\n` }, ["--unsafe"]);
    expect(stdout).toBe("");
    expect(stderr).toContain(`${name} has changed since the job was recorded`);
  });

  test.each(["../model.py", ".hidden/model.py", "model.txt", "link.py"])(
    "does not edit %s",
    (path) => {
      const record = RECORD.replace('"path":"model.py"', `"path":"${path}"`);
      const folder = scratchFolder({
        "project/train.py": FILES["train.py"],
        "project/run.graphloop": record,
        [path === "link.py" ? "model.py" : join("project", path)]: FILES["model.py"],
      });
      const cwd = join(folder, "project");
      fs.symlinkSync("../model.py", join(cwd, "link.py"));
      const { stderr } = graphloop(["fix", "run.graphloop", "--unsafe", "--write"], { cwd });
      expect(stderr).toContain("so it is not edited");
      expect(fs.readFileSync(join(cwd, path), "utf8")).toBe(FILES["model.py"]);
    },
  );

  test("gives the engine's verified fix if the script runs there", () => {
    const { stdout } = fixIn({ ...FILES, "h5py.py": "" }, ["--json", "--", "30"]);
    expect(JSON.parse(stdout)).toMatchObject({ basis: "run", applied: [{ status: "verified" }] });
  });
});

test("--python needs one script or record of this project, and a Python", () => {
  const cwd = scratchFolder({ ...FILES, "run.graphloop": RECORD, "other/run.graphloop": RECORD });
  const failure = (args, from = ".") => {
    const { status, stderr } = graphloop(["fix", ...args, "--python", "./none"], {
      cwd: join(cwd, from),
    });
    expect(status).toBe(2);
    return stderr;
  };
  expect(failure(["."])).toContain("one script or record");
  expect(failure(["run.graphloop"])).toContain("cannot run ./none: no such command");
  expect(failure(["run.graphloop"], "other")).toContain("train.py is not in this project");
});

describe("the copy of a project", () => {
  function copyOf(files, links = {}, room = undefined) {
    const folder = fs.realpathSync(scratchFolder({ ...files, "home/mark": "" }));
    for (const [name, to] of Object.entries(links))
      fs.symlinkSync(to.replace("@", folder), join(folder, name));
    const copy = new Copy(join(folder, "own"), join(folder, "home/copy"), room);
    copy.reset(new Map());
    return { copy, folder, at: (way) => join(copy.top, way) };
  }

  test("has no link that leads out, and is put back after a job", () => {
    const files = {
      "own/a.py": "a",
      "own/data/b": "b",
      "far/c": "c",
      "own/.git/d": "",
      "own/env/pyvenv.cfg": "",
    };
    const links = {
      "own/near": "@/own/data",
      "own/far": "../far",
      "far/round": ".",
      "own/up": "..",
    };
    const { copy, folder, at } = copyOf(files, links);
    expect(fs.readdirSync(copy.top).sort()).toEqual(["a.py", "data", "far", "near"]);
    for (const way of ["near/b", "far/round/c", "new"]) fs.writeFileSync(at(way), "changed");
    expect(copy.written()).toEqual(["data/b", "far/c", "new"]);
    fs.rmSync(at("data"), { recursive: true });
    fs.symlinkSync(join(folder, "own/data"), at("data"));

    copy.reset(new Map([[join(folder, "own/a.py"), Buffer.from("fixed")]]));
    const read = (path) => fs.readFileSync(path, "utf8");
    expect(["a.py", "data/b", "far/c"].map((way) => read(at(way)))).toEqual(["fixed", "b", "c"]);
    expect(copy.written()).toEqual([]);
    for (const [path, text] of Object.entries(files)) expect(read(join(folder, path))).toBe(text);
    copy.reset(new Map());
    expect(read(at("a.py"))).toBe("a");
  });

  test("leaves out the largest files that are not Python", () => {
    const files = { "own/a.py": "a".repeat(50), "own/small": "b", "own/large": "c".repeat(20) };
    const { copy } = copyOf(files, {}, { bytes: 60, files: 10 });
    expect(copy.leftOut).toEqual(["large"]);
    expect(fs.readdirSync(copy.top).sort()).toEqual(["a.py", "small"]);
  });
});

describe("two versions of a job", () => {
  const whole = (text) => ({ text, isWhole: true });
  test.each([
    ["loss 0.12345\n", "loss  0.12346\n", undefined, true],
    ["loss 0.12345\n", "loss 0.1244\n", undefined, false],
    ["step 100000\n", "step 100001\n", undefined, false],
    ["a\n", "a\nb\n", undefined, false],
    ['Tensor("add_9:0")\n', 'Tensor("while/Exit:0")\n', undefined, true],
    ["loss 0.5 in 1.5 s\n", "loss 0.5 in 0.1 s\n", "loss 0.5 in 9.0 s\n", true],
    ["loss 0.5 in 1.5 s\n", "loss 0.6 in 0.1 s\n", "loss 0.5 in 9.0 s\n", false],
    ["tracing\ntracing\n2\n", "tracing\n2\n", "tracingtracing\ntracingtracing\n2\n", true],
  ])("print %j and %j", (before, after, again, areSame) => {
    const { difference } = compareTexts(
      whole(before),
      whole(after),
      again && [whole(before), whole(again)],
    );
    expect(difference === undefined).toBe(areSame);
  });

  const float = (value) => ({
    dtype: "float32",
    shape: [],
    largest: Math.abs(value) || 0,
    sums: [`${value}`],
  });
  const side = (values, isWhole = true) => ({
    results: {
      fetched: values.map((value) => ({ file: "a.py", lines: [1, 1], value: float(value) })),
    },
    isWhole,
    isUnmatched: () => false,
  });

  test("are compared value by value, as far as both got", () => {
    expect(compareFetched(side([1, 2]), side([1.00001, 2]))).toEqual({ count: 2 });
    expect(compareFetched(side([1, 2]), side([1, 2.001])).difference).toMatch(
      /value 2.* 2.001, not/,
    );
    expect(compareFetched(side([1, 2]), side([1])).difference).toBe("it has 1 value, not 2");
    expect(compareFetched(side([1], false), side([1, 2]))).toEqual({ count: 1 });
    expect(compareFetched(side([NaN]), side([NaN]))).toEqual({ count: 0 });
  });

  test("keep every variable, unless the fix shares them", () => {
    const ending = (session) => ({ globals: {}, sessions: [session] });
    const [before, after] = [ending({ w: [float(1)], w_1: [float(2)] }), ending({ w: [float(1)] })];
    expect(compareVariables(before, after, false).difference).toBe("w_1 is missing");
    expect(compareVariables(before, after, true).difference).toBeUndefined();
    expect(compareVariables(after, before, false)).toEqual({ count: 1 });
  });
});
