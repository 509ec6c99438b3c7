// The command line, as a process of its own.
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { engines, version } from "../../package.json";
import { startPlayground } from "../../tools/lib/playground.js";
import { CHAIN, CLI, graphloop, scratchFolder } from "./helpers.js";

const inFolder = (files) => {
  const cwd = scratchFolder(files);
  return {
    cwd,
    run: (...args) => graphloop(args, { cwd }),
    read: (path) => readFileSync(join(cwd, path)),
  };
};
const jsonOf = ({ stdout }) => JSON.parse(stdout);

test("--version and --help", () => {
  expect(graphloop(["--version"])).toMatchObject({ status: 0, stdout: `graphloop ${version}\n` });
  expect(graphloop(["--help"]).stdout).toContain("graphloop check PATH...");
});

test.each([
  [[], "a command is needed"],
  [["chek", "a.py"], '"chek" is not a command'],
  [["run"], "run needs a file"],
  [["run", "missing.py"], "cannot read missing.py: no such file"],
  [["run", "a.py", "--backend", "cuda"], '--backend takes auto, eigen, wasm, webgpu, not "cuda"'],
  [["run", "a.py", "--write"], "run does not take --write"],
  [["check", "a.py", "--time-limit", "soon"], "--time-limit takes a number"],
  [["export", "a.py"], "export needs -o"],
])("graphloop %j ends in status 2 and says why, in JSON too", (args, message) => {
  expect(graphloop(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(jsonOf(graphloop([...args, "--json"])).error.message).toContain(message);
});

test("the package webgpu is found in the user's project, or asked for", () => {
  const notesIn = (files) =>
    jsonOf(
      inFolder({ "a.py": CHAIN, ...files }).run("run", "a.py", "--backend", "webgpu", "--json"),
    ).notes.join();
  expect(notesIn({})).toContain("npm install webgpu");
  const dawn = {
    "node_modules/webgpu/package.json": '{"type": "module", "main": "index.js"}',
    "node_modules/webgpu/index.js":
      "export const create = () => ({ requestAdapter: async () => null });",
  };
  expect(notesIn(dawn)).toContain("found no adapter");
});

// Only Linux enforces the limit.
test.runIf(process.platform === "linux")("out of address space, one line says what to do", () => {
  const cwd = scratchFolder({ "a.py": CHAIN, "b.py": CHAIN });
  const command = ["-c", 'ulimit -v 4000000; exec "$@"', "sh", process.execPath, CLI, "check", "."];
  const confined = (env) => spawnSync("/bin/sh", command, { cwd, env, encoding: "utf8" });
  const { status, stderr } = confined({});
  expect(status).toBe(2);
  expect(stderr).toMatch(/^error: out of address space.*\n$/);
  const [, NODE_OPTIONS] = stderr.match(/NODE_OPTIONS=([-\w]+)/);
  expect(confined({ NODE_OPTIONS }).stderr).toContain("2 problems in 2 files");
});

test("the package asks for the versions of Node that can build it", () => {
  expect(engines).toEqual(JSON.parse(readFileSync("node_modules/vite/package.json")).engines);
});

describe("run", () => {
  test("prints the program's output alone on standard output", () => {
    const { status, stdout, stderr } = graphloop(["run", "-"], { input: CHAIN });
    expect([status, stdout]).toEqual([0, "0.5519545\n"]);
    expect(stderr).toContain("600 nodes in 1 graph");
    expect(stderr).toMatch(/5 +594 .* level = level \* decay/);
  });

  test("shows a traceback through sibling modules", () => {
    const { run } = inFolder({
      "app/main.py": "import model\nmodel.f()\n",
      "app/model.py": "def f():\n    1 / 0\n",
    });
    expect(run("run", "app/main.py")).toMatchObject({
      status: 1,
      stderr: `Traceback (most recent call last):
  File "app/main.py", line 2, in <module>
    model.f()
  File "app/model.py", line 2, in f
    1 / 0
ZeroDivisionError: division by zero
`,
    });
  });

  test("passes arguments on, and fails when the program exits with a failure", () => {
    const input = "import sys\nprint(sys.argv[1:])\nsys.exit(3)";
    expect(graphloop(["run", "-", "--", "--json", "x"], { input })).toMatchObject({
      status: 1,
      stdout: "['--json', 'x']\n",
    });
  });
});

describe("check", () => {
  test("shows the guilty line, and fails", () => {
    const { status, stdout } = inFolder({ "a.py": CHAIN }).run("check", "a.py");
    expect(status).toBe(1);
    expect(stdout).toContain("a.py:5: warning[unrolled-loop]");
    expect(stdout).toContain("5 |     level = level * decay");
  });

  test("goes on past an unreadable file in a folder", () => {
    const { run } = inFolder({
      "a.py": Buffer.from("import tensorflow\n'\xff'", "latin1"),
      "b/c.py": CHAIN,
      ".venv/d.py": CHAIN,
    });
    const ran = run("check", ".", "--json");
    const { files } = jsonOf(ran);
    expect(ran.status).toBe(2);
    expect(files.map(({ file }) => file)).toEqual(["a.py", "b/c.py"]);
    expect(files[0].error.message).toContain("line 2 is not valid UTF-8");
    expect(files[1].findings).toHaveLength(1);
  });

  // Root may list anything.
  test.skipIf(process.getuid() === 0)("goes on past a folder that it may not list", () => {
    const cwd = scratchFolder({ "a/b.py": "", "c.py": CHAIN });
    chmodSync(join(cwd, "a"), 0);
    const ran = graphloop(["check", ".", "--json"], { cwd });
    chmodSync(join(cwd, "a"), 0o755);
    expect(ran.status).toBe(2);
    expect(jsonOf(ran).files).toMatchObject([
      { error: { message: "cannot read a: permission denied" } },
      { file: "c.py", findings: [{ rule: "unrolled-loop" }] },
    ]);
  });

  test("calls a program with no TensorFlow inconclusive", () => {
    expect(graphloop(["check", "-"], { input: "print(1)" }).stdout).toContain("inconclusive");
  });

  test("says that a sketch is one, and gives the command that shows its fixes", () => {
    const { run } = inFolder({ "a.py": `import gym\n${CHAIN}` });
    expect(run("check", "a.py").stderr).toMatch(/3 sketched.*`graphloop fix --unsafe`/s);
    expect(run("fix", "a.py").stdout).toBe("");
    expect(run("fix", "a.py", "--unsafe").stdout).toContain("tf.while_loop");
  });

  test("writes GitHub annotations and SARIF", () => {
    const { run } = inFolder({ "a,b.py": CHAIN });
    expect(run("check", "a,b.py", "--format", "github").stdout).toMatch(
      /^::warning file=a%2Cb\.py,line=5,endLine=5,col=13,title=unrolled-loop::[^\n]+\n$/,
    );
    const [{ results, tool }] = jsonOf(run("check", "a,b.py", "--format", "sarif")).runs;
    expect(results[0].locations[0].physicalLocation.region.startLine).toBe(5);
    expect(tool.driver.rules.map(({ id }) => id)).toContain(results[0].ruleId);
  });

  test("gives SARIF all that GitHub requires, for a notebook too", () => {
    const cells = [{ cell_type: "code", source: CHAIN.split(/(?<=\n)/) }];
    const text = JSON.stringify({ cells }, null, 1);
    const ran = inFolder({ "a.ipynb": text }).run("check", "./a.ipynb", "--format", "sarif");
    const [{ results, tool, invocations }] = jsonOf(ran).runs;
    const { artifactLocation, region } = results[0].locations[0].physicalLocation;
    expect([artifactLocation.uri, region.endLine]).toEqual(["a.ipynb", region.startLine]);
    const line = text.split("\n")[region.startLine - 1];
    expect(line.slice(region.startColumn - 1, region.endColumn - 1)).toBe(
      JSON.stringify(cells[0].source[4]),
    );
    expect(invocations[0].executionSuccessful).toBe(true);
    for (const { shortDescription, fullDescription, help } of tool.driver.rules) {
      for (const { text } of [shortDescription, fullDescription, help])
        expect(text).toMatch(/^.{10,1024}$/);
    }
  });

  test("says in SARIF which files it failed on", () => {
    const { run } = inFolder({ "bad.py": "x = = tf.ones([])", "big.py": CHAIN });
    const paths = ["bad.py", "big.py", "gone.py"];
    const ran = run("check", ...paths, "--node-limit", "100", "--format", "sarif");
    const [{ executionSuccessful, toolExecutionNotifications }] = jsonOf(ran).runs[0].invocations;
    const errors = toolExecutionNotifications.filter(({ level }) => level === "error");
    expect([ran.status, executionSuccessful]).toEqual([2, false]);
    expect(
      errors.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri),
    ).toEqual(paths);
    expect(errors.map(({ message }) => message.text).join()).toMatch(
      /SyntaxError.*LimitError.*no such file/,
    );
  });

  test("holds a graph to --max-nodes", () => {
    const input = "import tensorflow as tf\nx = tf.constant(1)\ny = x + 1\n";
    expect(graphloop(["check", "-", "--max-nodes", "3"], { input }).status).toBe(0);
    const ran = graphloop(["check", "-", "--max-nodes", "2", "--json"], { input });
    expect(ran.status).toBe(1);
    expect(jsonOf(ran).findings).toMatchObject([{ rule: "max-nodes", lines: [3] }]);
  });
});

describe("fix", () => {
  test("prints a diff, and changes the file only when asked, and only once", () => {
    const { cwd, run, read } = inFolder({ "a.py": CHAIN });
    const { mode } = statSync(join(cwd, "a.py"));
    expect(run("fix", "a.py").stdout).toMatch(
      /^-for step in range\(594\):$[\s\S]*^\+.*tf\.while_loop/m,
    );
    expect(String(read("a.py"))).toBe(CHAIN);

    expect(run("fix", "a.py", "--write").stderr).toContain("verified, 600 nodes");
    expect(run("run", "a.py").stdout).toBe("0.5519545\n");
    expect(run("fix", "a.py")).toMatchObject({ stdout: "", stderr: "a.py: nothing to fix\n" });
    expect(readdirSync(cwd)).toEqual(["a.py"]);
    expect(statSync(join(cwd, "a.py")).mode).toBe(mode);
  });
});

test("export writes a GraphDef of the size that the report gives", () => {
  const { run, read } = inFolder({ "a.py": CHAIN });
  const [graph] = jsonOf(run("export", "a.py", "-o", "a.pb", "--json")).graphs;
  expect(read("a.pb")).toHaveLength(graph.bytes);
  run("export", "a.py", "-o", "a.pbtxt");
  expect(String(read("a.pbtxt")).match(/^node \{$/gm)).toHaveLength(600);
  expect(run("export", "a.py", "-o", "a.svg").stderr).toContain("Wrote a.svg: 600 nodes");
  expect(String(read("a.svg"))).toMatch(/^<svg .*× 594.*<\/svg>\n$/s);
});

test("play serves the site and nothing beside it", async () => {
  const { url, stop } = await startPlayground();
  onTestFinished(stop);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(await (await fetch(url)).text()).toContain("<graphloop-workbench");
  for (const path of ["..%2fcli.js", "%2e%2e%2f%2e%2e%2fpackage.json", "%", "%00", "assets"])
    expect((await fetch(url + path)).status).toBe(404);
});
