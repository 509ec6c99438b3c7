// The licence notices of all that the package and the site bundle. The npm packages are read off
// the bundles themselves, so a new dependency cannot be forgotten.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT, SetupError } from "./shell.js";

/** Their C sources are compiled into the engine. */
const IN_THE_ENGINE = ["tree-sitter", "tree-sitter-python"];
/** The notices of the engine's other libraries. */
const NOTICES = join(ROOT, "tools", "notices");

/**
 * @param {string} path a file that went into a bundle
 * @returns {string[]} the package that it is from, if any
 */
export function packagesOf(path) {
  return path.match(/.*node_modules\/((?:@[^/]+\/)?[^/]+)/)?.slice(1) ?? [];
}

/** @param {string} name */
const folderOf = (name) => join(ROOT, "node_modules", name);

/** @param {string} name */
const manifestOf = (name) => JSON.parse(readFileSync(join(folderOf(name), "package.json"), "utf8"));

/** @param {string} name */
const licenceOf = (name) => readdirSync(folderOf(name)).find((file) => /^licen[cs]e/i.test(file));

/**
 * @param {string} name
 * @returns {[title: string, text: string]}
 */
function noticeOf(name) {
  const { version, license } = manifestOf(name);
  const file = licenceOf(name);
  if (!file) throw new SetupError(`${name} is bundled, but has no licence file to go with it.`);
  return [`${name} ${version} (${license})`, readFileSync(join(folderOf(name), file), "utf8")];
}

/**
 * @param {Iterable<string>} bundled the names of packages
 * @returns {string}
 */
export function noticesText(bundled) {
  // A package may have built its own dependencies into the file that it ships.
  const names = new Set(bundled);
  for (const name of names) {
    for (const needed of Object.keys(manifestOf(name).dependencies ?? {})) {
      if (licenceOf(needed) && !needed.startsWith("@types/")) names.add(needed);
    }
  }
  const native = readdirSync(NOTICES).map((file) => [
    basename(file, ".txt"),
    readFileSync(join(NOTICES, file), "utf8"),
  ]);
  const sections = [...native, ...[...IN_THE_ENGINE, ...[...names].sort()].map(noticeOf)].map(
    ([title, text]) => `${"=".repeat(80)}\n${title}\n${"=".repeat(80)}\n\n${text?.trim()}\n`,
  );
  const opening = "graphloop is under the MIT licence. It includes the software below.\n";
  return [opening, ...sections].join("\n");
}
