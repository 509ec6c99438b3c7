// The values that a job computed, as web/witness logs them, and whether two jobs' are the same.
import * as fs from "node:fs";
import { join } from "node:path";
import { plural } from "../../engine/units.ts";
import { attempt } from "../disk.ts";

export interface Digest {
  dtype: string;
  shape: number[];
  /** Of all but floats. */
  hash?: string;
  largest?: number;
  /** Of floats: the elements, or sums of them if there are many. Of integers: the first. */
  sums: string[];
}

export interface Fetched {
  /** From the top of the project. */
  file: string;
  /** The call starts on one of the lines from the first to the second. */
  lines: [number, number];
  value: Digest;
}

type Variables = Record<string, Digest[]>;

export interface Results {
  fetched: Fetched[];
  /** There were more than the log has room for. */
  isFull: boolean;
  /** What each session ended with, if it had any, in the order of their first runs. */
  sessions: Variables[];
  /** What the script's global names held at its end. */
  globals: Variables;
}

/** How many values agree, or else the first that does not. */
export interface Comparison {
  count: number;
  difference?: string;
}

/** Relative. A fix may change the order in which floats are summed. */
const TOLERANCES: Record<string, number> = {
  float64: 1e-9,
  complex128: 1e-9,
  float16: 1e-2,
  bfloat16: 1e-2,
};
export const TOLERANCE = 1e-4;
/** An element in which larger terms cancel is held to the scale of its tensor. */
const SHARE_OF_LARGEST = 0.1;

/** Process by process, as they began. */
export function readResults(folder: string): Results {
  const results: Results = { fetched: [], isFull: false, sessions: [], globals: {} };
  for (const name of fs.readdirSync(folder).sort()) {
    const sessions: Variables[] = [];
    for (const line of fs.readFileSync(join(folder, name), "utf8").split("\n")) {
      const {
        file,
        lines,
        values = [],
        serial,
        variables,
        globals,
        isFull,
      } = attempt(() => JSON.parse(line)) ?? {};
      for (const value of values) results.fetched.push({ file, lines, value });
      if (variables) sessions[serial] = variables;
      Object.assign(results.globals, globals);
      results.isFull ||= isFull === true;
    }
    results.sessions = results.sessions.concat(sessions.flat());
  }
  return results;
}

export function isNear(a: number, b: number, tolerance: number, slack: number): boolean {
  const allowed = tolerance * Math.max(Math.abs(a), Math.abs(b)) + slack;
  return Number.isFinite(a - b) && Math.abs(a - b) <= allowed;
}

function agree(a: Digest, b: Digest): boolean {
  if (a.dtype !== b.dtype || a.hash !== b.hash || `${a.shape}` !== `${b.shape}`) return false;
  const tolerance = TOLERANCES[a.dtype] ?? TOLERANCE;
  const slack = tolerance * SHARE_OF_LARGEST * (a.largest ?? 0);
  return a.sums.every(
    (sum, i) => sum === b.sums[i] || isNear(Number(sum), Number(b.sums[i]), tolerance, slack),
  );
}

/** A value that is all NaN, or empty, would be the same after nearly any edit. */
const isTelling = ({ hash, sums, shape }: Digest): boolean =>
  !shape.includes(0) && (hash !== undefined || sums.some((sum) => Number.isFinite(Number(sum))));

function summaryOf({ dtype, shape, sums, largest }: Digest): string {
  const form = `${dtype} (${shape.join(", ")})`;
  const size = shape.reduce((product, length) => product * length, 1);
  if (sums.length === 0) return form;
  if (largest !== undefined && size > sums.length)
    return `${form} reaching ${+largest.toPrecision(7)}`;
  const first =
    largest !== undefined && Number.isFinite(Number(sums[0]))
      ? +Number(sums[0]).toPrecision(7)
      : sums[0];
  return `${form} ${size > 1 ? "starting " : ""}${first}`;
}

function differenceOf(was: Digest, now: Digest): string {
  const [before, after] = [summaryOf(was), summaryOf(now)];
  return before === after ? `another ${after}` : `${after}, not ${before}`;
}

export interface Side {
  results: Results;
  isWhole: boolean;
  /** Whether the other version has no such call. */
  isUnmatched(fetched: Fetched): boolean;
}

export function compareFetched(original: Side, fixed: Side): Comparison {
  const matched = (side: Side) => side.results.fetched.filter((one) => !side.isUnmatched(one));
  const [before, after] = [matched(original), matched(fixed)];
  let count = 0;
  for (const [index, { file, lines, value }] of before.slice(0, after.length).entries()) {
    const now = (after[index] as Fetched).value;
    const which = `value ${index + 1}, from line ${lines[1]} of ${file},`;
    if (!agree(value, now)) return { count, difference: `${which} is ${differenceOf(value, now)}` };
    count += Number(isTelling(value));
  }
  const shorter = before.length < after.length ? original : fixed;
  if (before.length === after.length || !shorter.isWhole || shorter.results.isFull)
    return { count };
  return { count, difference: `it has ${plural(after.length, "value")}, not ${before.length}` };
}

/** A fix may add variables. With `mayLack`, it may also do without some. */
function compareNamed(before: Variables, after: Variables, mayLack: boolean): Comparison {
  let count = 0;
  for (const [name, was] of Object.entries(before)) {
    const now = Object.hasOwn(after, name) ? after[name] : undefined;
    if (now?.length !== was.length) {
      if (mayLack) continue;
      return { count, difference: `${name} is missing` };
    }
    for (const [index, value] of was.entries()) {
      const other = now[index] as Digest;
      if (!agree(value, other))
        return { count, difference: `${name} is ${differenceOf(value, other)}` };
      count += Number(isTelling(value));
    }
  }
  return { count };
}

/** Variables that a fix shares are under other names, so their sessions cannot be compared. */
export function compareVariables(before: Results, after: Results, areShared: boolean): Comparison {
  const all = [compareNamed(before.globals, after.globals, true)];
  let next = 0;
  for (const session of areShared ? [] : before.sessions) {
    // A fix may add sessions, with variables of its own.
    const isAlike = (other: Variables) => Object.keys(session).some((name) => name in other);
    while (next < after.sessions.length && !isAlike(after.sessions[next] as Variables)) next++;
    all.push(compareNamed(session, after.sessions[next++] ?? {}, false));
  }
  const count = all.reduce((sum, one) => sum + one.count, 0);
  return { count, difference: all.find((one) => one.difference)?.difference };
}
