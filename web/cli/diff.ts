// A change to a file as a unified diff, which `git apply` takes in the current folder.
import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from "diff";
import { decodeFile } from "./codec.ts";
import { realPath } from "./disk.ts";
import { relativePath } from "./roots.ts";
import { harmless, type Paint, type Style } from "./terminal.ts";
import type { Change } from "./writing.ts";

const STYLES: Record<string, Style> = { "-": "red", "+": "green", "@": "cyan" };

/**
 * There is no `diff --git` line: with one, git reads the names from the top of the repository, and
 * passes over in silence those that are not under the current folder.
 */
function diffLines(real: string, before: string, after: string): string[] {
  const name = relativePath(real, realPath("."));
  const patch = structuredPatch(`a/${name}`, `b/${name}`, before, after, "", "", { context: 3 });
  const lines = formatPatch(patch, FILE_HEADERS_ONLY).split("\n").slice(0, -1);
  // Without a tab after it, a name would end at its first space.
  return lines.map((line, i) => (i < 2 && name.includes(" ") ? `${line}\t` : line));
}

/** A terminal gets text to read. A pipe gets the file's own bytes, whatever their encoding. */
export function diffOf({ real, before, after }: Required<Change>, paint: Paint): Uint8Array {
  const { isTTY } = process.stdout;
  const textOf = isTTY ? decodeFile : (bytes: Uint8Array) => Buffer.from(bytes).toString("latin1");
  const lines = diffLines(real, textOf(before), textOf(after)).map((line, i) => {
    const style = i < 2 ? "bold" : STYLES[line.charAt(0)];
    const shown = isTTY ? harmless(line.replace(/\r$/, "")) : line;
    return `${style ? paint(style, shown) : shown}\n`;
  });
  return Buffer.from(lines.join(""), isTTY ? "utf8" : "latin1");
}
