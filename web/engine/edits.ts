// Applies edits to a text. It needs no engine, so the page can use it too.
import type { Edit } from "./report.ts";

/** The source with the edits of one fix or repair made. */
export function applyEdits(source: string, edits: readonly Edit[]): string {
  const pieces = edits.map(({ from, text }, i) => source.slice(edits[i - 1]?.to ?? 0, from) + text);
  return pieces.join("") + source.slice(edits.at(-1)?.to ?? 0);
}
