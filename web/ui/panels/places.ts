// A place in the project, by name, as a link that leads there.
import { html, type TemplateResult } from "lit";
import { cellAt } from "../../engine/notebook.ts";
import { isNotebook, type Sources, type Spot, textOf } from "../project.ts";

export interface Places {
  /** The files that the report is about. */
  sources: Sources;
  reveal(spot: Spot): void;
}

export function placeLink(at: Spot, { sources, reveal }: Places): TemplateResult {
  const { file, line } = at;
  if (!sources.files.has(file))
    return html`<span>${file === "<example>" ? "the example call" : `${file}:${line}`}</span>`;
  const cell = isNotebook(file) && cellAt(textOf(sources, file), line);
  const parts = [sources.files.size > 1 && file, cell && `cell ${cell}`, `line ${line}`];
  return html`<button class="link" @click=${() => reveal(at)}>${parts.filter(Boolean).join(", ")}</button>`;
}
