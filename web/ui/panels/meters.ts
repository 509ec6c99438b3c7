// The live figures: nodes and memory, each with its chart.
import { html, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { formatBytes, formatCount } from "../../engine/units.ts";
import "../chart.ts";
import { lastSample, type Run, type Sample } from "../runner.ts";

const GRAPH_DEF_LIMIT = 2 ** 31;

function shareOfLimit(bytes: number): string {
  const percent = (100 * bytes) / GRAPH_DEF_LIMIT;
  return `${percent < 0.1 ? "under 0.1" : percent.toFixed(percent < 10 ? 1 : 0)}% of the 2 GB limit`;
}

export function meters(run: Run | undefined, isAlarming: boolean): TemplateResult {
  const samples = run?.samples ?? [lastSample(run)];
  const { nodes, graphBytes, tensorflowBytes } = lastSample(run);
  const series = (name: keyof Sample) =>
    guard([samples], () => [samples.map((s) => s.seconds), samples.map((s) => s[name])]);
  return html`<section class="meters ${isAlarming ? "alarming" : ""}" aria-label="Size of the graph">
    <figure class="card">
      <figcaption>
        <span class="label">Nodes</span>
        <strong data-figure="nodes">${formatCount(nodes)}</strong>
        <span class="detail">${formatBytes(graphBytes)} of GraphDef, ${shareOfLimit(graphBytes)}</span>
      </figcaption>
      <graphloop-chart role="img" aria-label="Nodes over time" unit="count" .data=${series("nodes")}></graphloop-chart>
    </figure>
    <figure class="card">
      <figcaption>
        <span class="label">Memory</span>
        <strong data-figure="memory">${formatBytes(tensorflowBytes)}</strong>
        <span class="detail">Estimated: what TensorFlow would hold</span>
      </figcaption>
      <graphloop-chart role="img" aria-label="Memory over time" unit="bytes" .data=${series("tensorflowBytes")}></graphloop-chart>
    </figure>
  </section>`;
}
