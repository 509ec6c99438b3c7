// The manual's recipes for other tools, given to those tools.
import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { condaPrefix, findConda } from "../../tools/lib/conda.js";
import { CHAIN, CLI, graphloop, scratchFolder } from "./helpers.js";

const manual = readFileSync("docs/projects.md", "utf8");
const recipesIn = (language) =>
  Array.from(
    manual.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\`$`, "gm")),
    ([, text]) => text,
  );
const [hooks, workflow] = recipesIn("yaml");
const [settings, forRuff] = recipesIn("toml");

/** A repository that has graphloop installed, and a way to run commands in it. */
function repository(files) {
  const bin = "node_modules/.bin/graphloop";
  const cwd = scratchFolder({
    ...files,
    "package.json": "{}",
    ".gitignore": "node_modules\n",
    [bin]: `#!/bin/sh\nexec node "${CLI}" "$@"\n`,
  });
  chmodSync(join(cwd, bin), 0o755);
  const env = { ...process.env, NO_COLOR: "1", PRE_COMMIT_HOME: scratchFolder() };
  const shell = (command) => spawnSync(command, { cwd, env, shell: true, encoding: "utf8" });
  shell("git init -q && git add .");
  return { cwd, shell };
}

test("the settings are taken", () => {
  const cwd = scratchFolder({ "pyproject.toml": settings, "a.py": CHAIN, "vendor/b.py": CHAIN });
  expect(graphloop(["check", ".", "--update-baseline"], { cwd }).status).toBe(0);
  const { findings } = JSON.parse(readFileSync(join(cwd, "graphloop-baseline.json"), "utf8"));
  expect(findings.map(({ file }) => file)).toEqual(["a.py"]);
});

describe.skipIf(!findConda())("with the tools of conda-forge", () => {
  const tool = (name) =>
    join(
      condaPrefix("recipes", ["pre-commit", "actionlint=1.7", "ruff=0.16", "flake8"]),
      "bin",
      name,
    );

  test("pre-commit fails on growth, and passes once that is fixed", { timeout: 300_000 }, () => {
    const { shell } = repository({ ".pre-commit-config.yaml": hooks, "a.py": CHAIN });
    const commit = () => shell(`git add . && ${tool("pre-commit")} run --all-files`);
    expect(commit()).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("a.py:5: warning"),
    });
    shell("node_modules/.bin/graphloop fix . --write");
    expect(commit()).toMatchObject({ status: 0, stdout: expect.stringContaining("Passed") });
  });

  test("the workflow is valid, and its last step annotates the line", { timeout: 300_000 }, () => {
    const { shell } = repository({ ".github/workflows/graphloop.yml": workflow, "a.py": CHAIN });
    expect(shell(tool("actionlint"))).toMatchObject({ status: 0, stdout: "" });
    expect(shell(workflow.trim().split("- run: ").at(-1))).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::warning file=a\.py,line=5,/),
    });
  });

  test("to Ruff and flake8, a code is valid and silences nothing of theirs", {
    timeout: 300_000,
  }, () => {
    const { cwd, shell } = repository({ "pyproject.toml": forRuff });
    writeFileSync(join(cwd, "a.py"), "import os  # noqa: GL001\n");
    const ruff = shell(`${tool("ruff")} check --select F,RUF100 --output-format concise a.py`);
    expect([ruff.stdout.match(/[A-Z]+\d{3}/g), ruff.stderr]).toEqual([["F401"], ""]);
    expect(shell(`${tool("flake8")} a.py`).stdout).toContain("F401");
  });
});
