// How long a small program takes from the command line, beside what Node and npx take alone.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT, SetupError } from "../lib/shell.js";
import { duration, median, PLAIN_ENVIRONMENT, printTable } from "./measure.js";

const RUNS = 11;

/** @type {Record<string, [string, ...string[]]>} */
const COMMANDS = {
  "Node, running nothing": ["node", "--eval", ""],
  "`graphloop run` of three nodes": ["node_modules/.bin/graphloop", "run", "small.py"],
  "`npx`, running an empty shell script": ["npx", "nothing"],
  "`npx graphloop run` of three nodes": ["npx", "graphloop", "run", "small.py"],
};

/**
 * @param {string} cwd
 * @param {[string, ...string[]]} command
 * @returns {number} seconds
 */
function time(cwd, [program, ...args]) {
  const started = performance.now();
  const { status, stderr } = spawnSync(program, args, { cwd, env: PLAIN_ENVIRONMENT });
  if (status !== 0) throw new SetupError(`${program} ${args.join(" ")} failed: ${stderr}`);
  return (performance.now() - started) / 1000;
}

/**
 * Makes a project that has installed the package as it is now built.
 * @param {string} project
 * @returns {void}
 */
function install(project) {
  writeFileSync(join(project, "package.json"), "{}");
  time(project, ["npm", "install", "--install-links", "--ignore-scripts", "--offline", ROOT]);
  writeFileSync(join(project, "node_modules/.bin/nothing"), "#!/bin/sh\n", { mode: 0o755 });
  writeFileSync(
    join(project, "small.py"),
    "import tensorflow as tf\nprint(tf.Session().run(tf.constant(6) * 7))\n",
  );
}

/** @returns {void} */
export function startUp() {
  const project = mkdtempSync(join(tmpdir(), "graphloop-"));
  try {
    install(project);
    const rows = Object.entries(COMMANDS).map(([name, command]) => {
      const times = Array.from({ length: RUNS }, () => time(project, command));
      return [name, duration(median(times)), duration(Math.max(...times))];
    });
    printTable(["Command", "Median", "Worst"], rows);
  } finally {
    rmSync(project, { recursive: true });
  }
}
