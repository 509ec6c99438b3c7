// `npm run lint [-- --write]`: formatters, linters and type checkers, for every language here.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs, promisify } from "node:util";
import { condaPrefix } from "./lib/conda.js";
import { installPackages, runPackage } from "./lib/packages.js";
import { outputOf, ROOT, run, SetupError, script, step } from "./lib/shell.js";

const LINTERS = [
  "clang-tools=22.1",
  "clangxx=22.1",
  "eigen=5.0.1",
  "catch2=3",
  "ruff=0.16",
  "mypy=2.3",
];

/**
 * @param {string[]} patterns
 * @returns {string[]} the project's files that match, committed or not
 */
function filesLike(...patterns) {
  const listed = outputOf("git", ["ls-files", "-co", "--exclude-standard", "--", ...patterns]);
  if (listed === undefined) throw new SetupError("Linting needs a git checkout.");
  return listed.split("\n").filter((file) => file !== "" && existsSync(join(ROOT, file)));
}

/**
 * One file for each folder of C++, which includes all its sources. clang-tidy spends most of its
 * time reading headers, and this has it read them once a folder.
 * @returns {string[]}
 */
function folderUnits() {
  const folder = join(ROOT, "build", "lint");
  mkdirSync(folder, { recursive: true });
  /** @type {Map<string, string>} */
  const units = new Map();
  // What uses embind compiles only against Emscripten's headers.
  for (const source of filesLike("*.cpp", ":!cpp/*/embind*.cpp", ":!tests/mutants")) {
    // Each fuzzer is a program of its own, and they all define the same functions.
    const group = source.startsWith("tests/fuzz/") ? source : dirname(source);
    const unit = join(folder, `${group.replaceAll("/", "-")}.cpp`);
    const include = `#include "${join(ROOT, source)}"  // NOLINT(bugprone-suspicious-include)\n`;
    units.set(unit, (units.get(unit) ?? "") + include);
  }
  for (const [unit, text] of units) writeFileSync(unit, text);
  return [...units.keys()];
}

/**
 * @param {string} prefix
 * @returns {Promise<void>}
 */
async function clangTidy(prefix) {
  const flags = [
    "-std=c++20",
    '-DTESTS_FOLDER=""',
    ...["cpp", "tests/cpp"].map((folder) => `-I${join(ROOT, folder)}`),
    `-isystem${join(prefix, "include")}`,
    `-isystem${join(prefix, "include", "eigen3")}`,
    `-isystem${join(ROOT, "node_modules/tree-sitter/vendor/tree-sitter/lib/include")}`,
  ];
  const queue = folderUnits();
  let failures = 0;
  const work = async () => {
    for (let unit = queue.pop(); unit; unit = queue.pop()) {
      const args = ["--quiet", `--config-file=${join(ROOT, ".clang-tidy")}`, unit, "--", ...flags];
      await promisify(execFile)(join(prefix, "bin", "clang-tidy"), args).catch((failure) => {
        failures += 1;
        console.log(failure.stdout || failure.message);
      });
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failures > 0) throw new SetupError(`clang-tidy found faults in ${failures} folders.`);
}

await script(async () => {
  const { write } = parseArgs({ options: { write: { type: "boolean" } } }).values;
  installPackages();
  const prefix = condaPrefix("linters", LINTERS);
  /** @type {(name: string, args: string[], env?: Record<string, string>) => void} */
  const linter = (name, args, env) => run(join(prefix, "bin", name), args, env);

  await step("Biome", () =>
    runPackage("biome", ["check", write ? "--write" : "--error-on-warnings"]),
  );
  await step("tsc --strict", () => runPackage("tsc", ["--strict"]));
  await step("Ruff", () => {
    linter("ruff", ["format", ...(write ? [] : ["--check"])]);
    linter("ruff", ["check", ...(write ? ["--fix"] : [])]);
  });
  await step("mypy", () => {
    linter("mypy", ["cpp/modules/lib"], { MYPYPATH: "cpp/modules/lib" });
    linter("mypy", ["web/probe", "web/witness"]);
    // These have the names of Python's own modules, so they are checked under their paths.
    const byPath = ["--explicit-package-bases", "--ignore-missing-imports"];
    linter("mypy", [...byPath, ...filesLike("cpp/python/lib/*.py")]);
  });
  await step("actionlint", () => {
    const tools = join(condaPrefix("actionlint", ["actionlint=1.7"]), "bin");
    run(join(tools, "actionlint"), filesLike(".github/workflows/*.yml"));
  });
  await step("clang-format", () => {
    const mode = write ? ["-i"] : ["--dry-run", "--Werror"];
    linter("clang-format", [...mode, ...filesLike("*.cpp", "*.h")]);
  });
  await step("clang-tidy", () => clangTidy(prefix));
});
