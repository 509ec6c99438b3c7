// Writing to a terminal: colour, a progress line, and a program's text made harmless.
import type { Progress } from "../engine/index.ts";
import { formatBytes, formatSeconds, plural } from "../engine/units.ts";

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Style = keyof typeof CODES;
export type Paint = (style: Style, text: string) => string;

function painterFor(stream: NodeJS.WriteStream): Paint {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY && TERM !== "dumb";
  if (NO_COLOR || !wanted) return (_, text) => text;
  return (style, text) => `\x1b[${CODES[style]}m${text}\x1b[0m`;
}

export const out = (text: string): void => void process.stdout.write(text);
export const err = (text: string): void => void process.stderr.write(text);
export const paintOut: Paint = (style, text) => painterFor(process.stdout)(style, text);
export const paintErr: Paint = (style, text) => painterFor(process.stderr)(style, text);

/** Control characters, and those that make text run in another direction than it is written. */
const CONTROLS = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;
/** GitHub's runner obeys a line of the log that starts with `::`, or holds `##[`. */
const WORKFLOW_COMMANDS = /(?<=^\s*):(?=:)|(?<=##)\[/gm;

const hex = (c: string, digits: number) => c.charCodeAt(0).toString(16).padStart(digits, "0");
const spelt = (c: string) => (c > "\xff" ? `\\u${hex(c, 4)}` : `\\x${hex(c, 2)}`);

function spellOut(text: string, kept: string): string {
  const plain = text.replace(CONTROLS, (c) => (kept.includes(c) ? c : spelt(c)));
  return process.env.GITHUB_ACTIONS ? plain.replace(WORKFLOW_COMMANDS, spelt) : plain;
}

/** A name, a message or a line of code, which can then neither drive the terminal nor add a line. */
export const harmless = (text: string): string => spellOut(text, "\t");

/** The same for text that has lines of its own, such as a program's output. */
export const harmlessLines = (text: string): string => spellOut(text, "\t\n\r");

/** JSON that means the same, and is as safe to show. */
export function harmlessJson(value: object, indent?: number): string {
  const escaped = (c: string) => `\\u${hex(c, 4)}`;
  return JSON.stringify(value, null, indent)
    .replace(CONTROLS, (c) => (c === "\n" ? c : escaped(c)))
    .replace(/(?<=##)\[/g, escaped);
}

/** One line on standard error, shown only on a terminal and only once work has taken a while. */
export class ProgressLine {
  #next = performance.now() + 400;
  #shown = false;

  update(
    file: string,
    {
      phase,
      nodes,
      graphBytes,
      seconds,
    }: Pick<Progress, "phase" | "nodes" | "graphBytes" | "seconds">,
  ): void {
    if (!process.stderr.isTTY || performance.now() < this.#next) return;
    this.#next = performance.now() + 100;
    const figures = [plural(nodes, "node"), formatBytes(graphBytes), formatSeconds(seconds)];
    const line = `${phase} ${harmless(file)}: ${figures.join(", ")}`;
    process.stderr.write(`\r\x1b[2K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
    this.#shown = true;
  }

  clear(): void {
    if (this.#shown) process.stderr.write("\r\x1b[2K");
    this.#shown = false;
  }
}
