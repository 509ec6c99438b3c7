// The two ways in which a workbench sets out its parts: all at once, or its panels as tabs.
import { html, nothing, type TemplateResult } from "lit";
import type { Panel } from "./panels/tabs.ts";
import "./splitter.ts";

export interface Parts {
  editor: unknown;
  verdict: unknown;
  /** The answer to a question that has too little code for a verdict. */
  topic: unknown;
  /** What must be seen whichever panel is: an error, or the example calls. */
  notices: unknown;
  /** Minor notices, which matter less than the panels. */
  footnotes: unknown;
  /** Gives `nothing` for a panel that has nothing to show. */
  panel(name: Panel): unknown;
  /** Whether the cards are those of the run before, while the next has no report yet. */
  isStale: boolean;
}

/** `skip` moves the focus past the graph, whose every box is a stop for Tab. */
export function allPanels(parts: Parts, skip: () => void): TemplateResult {
  const { editor, verdict, notices, footnotes, panel, isStale } = parts;
  const graph = panel("graph");
  return html`<div class="panes split">
    <div class="source">
      ${editor}
      <button class="skip" @click=${skip}>Skip to the results</button>
      ${
        graph === nothing
          ? nothing
          : html`<graphloop-splitter sets="--editor-height" aria-label="Height of the editor" aria-valuenow="52"></graphloop-splitter>`
      }
      ${graph}
    </div>
    <graphloop-splitter sets="--editor-width" aria-label="Width of the editor" aria-orientation="vertical" aria-valuenow="46"></graphloop-splitter>
    <div class="results ${isStale ? "stale" : ""}" role="group" aria-label="Results" tabindex="0">
      ${verdict} ${parts.topic} ${panel("charts")} ${notices} ${panel("output")} ${panel("findings")}
      ${footnotes} ${panel("timeline")}
    </div>
  </div>`;
}

/** `blank` is the text for an empty panel. */
export function onePanel(
  parts: Parts,
  tabs: unknown,
  chosen: Panel,
  blank: string,
): TemplateResult {
  const content = parts.panel(chosen);
  const verdict = chosen === "graph" || chosen === "charts" ? nothing : parts.verdict;
  const isBlank = content === nothing && (chosen !== "findings" || verdict === nothing);
  const classes = `results only-${chosen} ${parts.isStale ? "stale" : ""}`;
  return html`<div class="panes tabbed">
    ${parts.editor} ${tabs}
    <div class=${classes} role="tabpanel" aria-labelledby=${chosen} tabindex="0">
      ${verdict} ${verdict === nothing ? nothing : parts.topic} ${parts.notices} ${isBlank ? html`<p class="blank">${blank}</p>` : content}
      ${parts.footnotes}
    </div>
  </div>`;
}
