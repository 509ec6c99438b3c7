// The panels one at a time, for a workbench that has little room.
import { html, nothing, type TemplateResult } from "lit";
import { formatBytes, plural } from "../../engine/units.ts";
import type { Sample } from "../runner.ts";

export const PANELS = {
  findings: "Findings",
  output: "Output",
  charts: "Charts",
  graph: "Graph",
  timeline: "Tensors",
};

export type Panel = keyof typeof PANELS;

export interface Tabs {
  panels: Panel[];
  chosen: Panel;
  totals: Sample | undefined;
  choose(panel: Panel): void;
}

export function tabs({ panels, chosen, totals, choose }: Tabs): TemplateResult {
  const move = ({ key, currentTarget }: KeyboardEvent) => {
    const at = panels.indexOf(chosen);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[key];
    if (to === undefined) return;
    const tab = [...(currentTarget as Element).querySelectorAll("button")].at(to % panels.length);
    tab?.click();
    tab?.focus();
  };
  const tab = (panel: Panel) =>
    html`<button
      role="tab"
      id=${panel}
      aria-selected=${panel === chosen}
      tabindex=${panel === chosen ? 0 : -1}
      @click=${() => choose(panel)}
    >${PANELS[panel]}</button>`;
  return html`<div class="tabs">
    <div role="tablist" aria-label="Results" @keydown=${move}>${panels.map(tab)}</div>
    ${
      totals?.nodes
        ? html`<span class="totals"><b>${plural(totals.nodes, "node")}</b> · ${formatBytes(totals.graphBytes)}</span>`
        : nothing
    }
  </div>`;
}
