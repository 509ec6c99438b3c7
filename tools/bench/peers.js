// The packages in this folder's own package.json, installed when they are first asked for.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { ROOT, run } from "../lib/shell.js";

const FOLDER = join(ROOT, "tools", "bench");

/**
 * @param {string} name
 * @returns {any} they are not installed when types are checked
 */
export function loadPeer(name) {
  if (!existsSync(join(FOLDER, "node_modules", name))) {
    run("npm", ["ci", "--prefix", FOLDER, "--ignore-scripts", "--no-audit", "--no-fund"]);
  }
  return createRequire(import.meta.url)(name);
}
