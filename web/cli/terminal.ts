// Writing to a terminal: colour, a progress line, and a program's text made harmless.
import type { Progress } from "../engine/index.ts";
import { formatBytes, formatSeconds, plural } from "../engine/units.ts";

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Style = keyof typeof CODES;
export type Paint = (style: Style, text: string) => string;

export function painterFor(stream: NodeJS.WriteStream): Paint {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY && TERM !== "dumb";
  if (NO_COLOR || !wanted) return (_, text) => text;
  return (style, text) => `\x1b[${CODES[style]}m${text}\x1b[0m`;
}

/** Spells out control characters, so that a program's text cannot drive the terminal. */
export function harmless(text: string): string {
  return text.replace(
    /[^\P{Cc}\t\n\r]/gu,
    (c) => `\\x${c.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

/** One line on standard error, shown only on a terminal and only once work has taken a while. */
export class ProgressLine {
  #next = performance.now() + 400;
  #shown = false;

  update(file: string, { phase, nodes, graphBytes, seconds }: Progress): void {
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
