// A fix's edits, as the lines that go and the lines that come, in each file.
import { structuredPatch } from "diff";
import { html, nothing, type TemplateResult } from "lit";
import { applyEdits } from "../../engine/edits.ts";
import type { Edit } from "../../engine/report.ts";
import { textOf } from "../project.ts";
import { type Places, placeLink } from "./places.ts";

function fileDiff(before: string, edits: Edit[]): TemplateResult {
  const after = applyEdits(before, edits);
  const { hunks } = structuredPatch("", "", `${before}\n`, `${after}\n`, "", "", { context: 1 });
  const row = (line: string) => {
    if (line.startsWith("-")) return html`<del>${line.slice(1)}</del>`;
    return line.startsWith("+")
      ? html`<ins>${line.slice(1)}</ins>`
      : html`<span>${line.slice(1)}</span>`;
  };
  const hunk = ({ lines }: { lines: string[] }) =>
    html`<code>${lines.filter((line) => line.trimEnd() !== "").map(row)}</code>`;
  return html`<div class="diff" tabindex="0" role="group" aria-label="The edit">${hunks.map(hunk)}</div>`;
}

export function diff(edits: Edit[], places: Places): TemplateResult[] {
  const { sources } = places;
  const firsts = edits.filter((edit) => edit === edits.find(({ file }) => file === edit.file));
  return firsts.map((first) => {
    const own = edits.filter(({ file }) => file === first.file);
    const name = html`<p class="detail diff-file">${placeLink(first, places)}</p>`;
    return html`${sources.files.size > 1 ? name : nothing}${fileDiff(textOf(sources, first.file), own)}`;
  });
}
