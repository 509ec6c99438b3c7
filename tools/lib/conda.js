// Programs from conda-forge, installed once into the user's cache folder.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { run, SetupError, which } from "./shell.js";

/** @returns {string} */
export function cacheFolder() {
  const base = process.platform === "darwin" ? join("Library", "Caches") : ".cache";
  const folder =
    process.env.GRAPHLOOP_CACHE ||
    join(process.env.XDG_CACHE_HOME || join(homedir(), base), "graphloop");
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** @returns {string | undefined} */
export function findConda() {
  return which("micromamba") ?? which("mamba") ?? which("conda");
}

/**
 * The prefix that holds these packages. Its name follows from the list, so that a changed pin
 * gets a new prefix and checkouts with different pins do not disturb each other.
 * @param {string} name
 * @param {string[]} packages
 * @returns {string}
 */
export function condaPrefix(name, packages) {
  const digest = createHash("sha256").update(packages.join(" ")).digest("hex").slice(0, 8);
  const prefix = join(cacheFolder(), `${name}-${digest}`);
  const finished = join(prefix, ".finished");
  if (existsSync(finished)) return prefix;

  const conda = findConda();
  if (!conda) {
    throw new SetupError(
      `${packages.join(", ")} come from conda-forge, and none of micromamba, mamba and conda is ` +
        "on PATH. See https://mamba.readthedocs.io for micromamba, which is a single file.",
    );
  }
  console.log(`Installing ${packages.join(", ")} into ${prefix}. This happens once.`);
  rmSync(prefix, { recursive: true, force: true });
  const channel = ["--override-channels", "--channel", "conda-forge"];
  run(conda, ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages]);
  writeFileSync(finished, "");
  return prefix;
}
