// The two ways in which a workbench sets out its parts: all at once, or its panels as tabs.
import { html, nothing, type TemplateResult } from "lit";
import type { Panel } from "./panels/tabs.ts";
import "./splitter.ts";

export interface Parts {
  editor: HTMLElement;
  /** What must be seen whichever panel is: an error, or the example calls. */
  notices: unknown;
  /** Gives `nothing` for a panel that has nothing to show. */
  panel(name: Panel): unknown;
  /** Whether the cards are those of the run before, while the next has no report yet. */
  isStale: boolean;
}

export function allPanels({ editor, notices, panel, isStale }: Parts): TemplateResult {
  const graph = panel("graph");
  return html`<div class="panes split">
    <div class="source">
      ${editor}
      ${
        graph === nothing
          ? nothing
          : html`<graphloop-splitter sets="--editor-height" aria-label="Height of the editor" aria-valuenow="52"></graphloop-splitter>`
      }
      ${graph}
    </div>
    <graphloop-splitter sets="--editor-width" aria-label="Width of the editor" aria-orientation="vertical" aria-valuenow="46"></graphloop-splitter>
    <div class="results ${isStale ? "stale" : ""}" role="group" aria-label="Results" tabindex="0">
      ${panel("charts")} ${notices} ${panel("output")} ${panel("findings")} ${panel("timeline")}
    </div>
  </div>`;
}

/** `blank` is said where the panel has nothing to show. */
export function onePanel(
  parts: Parts,
  tabs: unknown,
  chosen: Panel,
  blank: string,
): TemplateResult {
  const content = parts.panel(chosen);
  const classes = `results only-${chosen} ${parts.isStale ? "stale" : ""}`;
  return html`<div class="panes tabbed">
    ${parts.editor} ${tabs}
    <div class=${classes} role="tabpanel" aria-labelledby=${chosen} tabindex="0">
      ${parts.notices} ${content === nothing ? html`<p class="blank">${blank}</p>` : content}
    </div>
  </div>`;
}
