// Keeps node_modules in step with the lock file, and runs the programs that it holds.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./shell.js";

/** @returns {void} */
export function installPackages() {
  const stamp = join(ROOT, "node_modules", ".graphloop-lock");
  const lock = readFileSync(join(ROOT, "package-lock.json"));
  const wanted = createHash("sha256").update(lock).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  // tree-sitter's install scripts would compile a Node addon; only its C sources are used.
  const wishes = ["--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"];
  // Under `prepare`, the settings of the npm that called it are in the environment.
  run("npm", ["ci", ...wishes, "--prefix", ROOT, "--global=false", "--dry-run=false"]);
  writeFileSync(stamp, wanted);
}

/**
 * Runs a program that a package provides.
 * @param {string} name
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 * @returns {void}
 */
export function runPackage(name, args, env) {
  run(join(ROOT, "node_modules", ".bin", name), args, env);
}
