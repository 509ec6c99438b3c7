// Ways to time things, and to show the result.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT, SetupError } from "../lib/shell.js";

/**
 * @typedef {object} Timing
 * @property {number} seconds
 * @property {number} checksum
 */

/** Where this is set, Node parses every certificate in it before it runs anything. */
export const PLAIN_ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export const programPath = (/** @type {string} */ name) => join(ROOT, "tools/bench/programs", name);

/**
 * @param {number[]} numbers
 * @returns {number}
 */
export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)] ?? Number.NaN;
}

/**
 * Runs the command line in a process of its own, and times that whole process.
 * @param {string[]} args
 * @param {string} [input]
 * @param {string} [node]
 * @returns {{ report: import("../../web/engine/report.ts").Report, seconds: number }}
 */
export function timeCommand(args, input, node = process.execPath) {
  const started = performance.now();
  const ran = spawnSync(node, [join(ROOT, "dist/cli.js"), ...args, "--json"], {
    input,
    env: PLAIN_ENVIRONMENT,
    encoding: "utf8",
  });
  const seconds = (performance.now() - started) / 1000;
  const report = JSON.parse(ran.stdout);
  if (report.error) throw new SetupError(`graphloop ${args.join(" ")}: ${report.error.message}`);
  return { report, seconds };
}

/**
 * A benchmark program prints its own seconds and a checksum.
 * @param {string} stdout
 * @returns {Timing}
 */
export function timingIn(stdout) {
  const [seconds = Number.NaN, checksum = Number.NaN] = stdout.trim().split(" ").map(Number);
  return { seconds, checksum };
}

/**
 * How many times faster `ours` is. Throws unless the two computed the same.
 * @param {string} name
 * @param {Timing} ours
 * @param {Timing} theirs
 * @returns {string}
 */
export function speedUp(name, ours, theirs) {
  if (!(Math.abs(ours.checksum - theirs.checksum) <= 1e-3 * Math.abs(theirs.checksum))) {
    throw new SetupError(`${name}: the checksum is ${ours.checksum}, not ${theirs.checksum}.`);
  }
  return `${figure(theirs.seconds / ours.seconds)}x`;
}

export const figure = (/** @type {number} */ number) => String(+number.toPrecision(3));
export const duration = (/** @type {number} */ seconds) => `${figure(seconds)} s`;

/**
 * Prints a Markdown table, as the manual shows it.
 * @param {string[]} heads
 * @param {string[][]} rows
 * @returns {void}
 */
export function printTable(heads, rows) {
  const lines = [heads, heads.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(lines.join("\n"));
}
