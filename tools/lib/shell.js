// Running other programs, for the scripts in tools/. These files use nothing outside Node itself,
// since they are what installs the packages.
import { spawnSync } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A failure that the user can act on. It is shown without a stack trace. */
export class SetupError extends Error {}

/**
 * Throws unless each of the names that a script was given is a key of `known`.
 * @param {string[]} names
 * @param {object} known
 * @param {string} noun what the keys are, for the message
 * @returns {void}
 */
export function requireKnown(names, known, noun) {
  const unknown = names.find((name) => !Object.hasOwn(known, name));
  if (unknown === undefined) return;
  throw new SetupError(`No ${noun} is called ${unknown}. Try ${Object.keys(known).join(", ")}.`);
}

/**
 * The path of a program on PATH.
 * @param {string} name
 * @returns {string | undefined}
 */
export function which(name) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return statSync(path).isFile();
      } catch {
        return false;
      }
    });
}

/**
 * Runs a program in the project's root with its output on show, and throws if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [env] added to the environment
 * @returns {void}
 */
export function run(program, args, env = {}) {
  const { status, error } = spawnSync(program, args, {
    cwd: ROOT,
    env: { ...process.env, ...env },
    stdio: "inherit",
  });
  if (status === 0) return;
  const command = [program, ...args.slice(0, 6), ...(args.length > 6 ? ["..."] : [])].join(" ");
  throw new SetupError(`${command} failed${error ? `: ${error.message}` : ""}`);
}

/**
 * What a program prints, or nothing if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 * @returns {string | undefined}
 */
export function outputOf(program, args) {
  const { status, stdout } = spawnSync(program, args, { cwd: ROOT, encoding: "utf8" });
  return status === 0 ? stdout : undefined;
}

/**
 * Announces one step of a script, runs it, and says how long it took.
 * @template T
 * @param {string} title
 * @param {() => T | Promise<T>} work
 * @returns {Promise<T>}
 */
export async function step(title, work) {
  console.log(`\n== ${title}`);
  const started = performance.now();
  const result = await work();
  console.log(`== ${title}: ${((performance.now() - started) / 1000).toFixed(1)} s`);
  return result;
}

/**
 * Runs a script's body, turning a SetupError into a message and a failing exit status.
 * @param {() => void | Promise<void>} body
 * @returns {Promise<void>}
 */
export async function script(body) {
  try {
    await body();
  } catch (failure) {
    if (!(failure instanceof SetupError)) throw failure;
    console.error(`\nerror: ${failure.message}`);
    process.exitCode = 1;
  }
}
