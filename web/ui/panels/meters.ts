// The live figures, each with its chart over the loop's turns: nodes, GraphDef bytes and memory.
import { html, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { warningsOf } from "../../engine/summary.ts";
import { formatBytes, formatCompact, formatCount } from "../../engine/units.ts";
import "../chart.ts";
import type { ChartData } from "../chart.ts";
import { lastSample, type Run, type Sample } from "../runner.ts";
import { largest } from "./graphs.ts";

const GRAPH_DEF_LIMIT = 2 ** 31;

type Total = Exclude<keyof Sample, "turns">;

/** Live samples are as coarse as the clock. Once there is a picture, its growth is exact. */
function historyOf(run: Run | undefined): Sample[] {
  const last = lastSample(run);
  const growth = run?.pictures?.length === 1 ? largest(run.pictures)?.growth : undefined;
  const memoryPerNode = last.tensorflowBytes / last.nodes;
  const samples = growth?.map(({ turn, nodes, bytes }) => ({
    turns: turn,
    nodes,
    graphBytes: bytes,
    tensorflowBytes: nodes * memoryPerNode,
  }));
  if (samples) return samples;
  const isSteady = run?.report && warningsOf(run.report).length === 0;
  return !run || isSteady || run.samples.length < 2
    ? [0, last.turns || 1].map((turns) => ({ ...last, turns }))
    : run.samples;
}

/** After a fix, the old growth stays on the chart as a dashed line. */
function chartOf(total: Total, run: Run | undefined, before: Run | undefined): ChartData {
  const isFixed = before && run?.report && warningsOf(run.report).length === 0;
  const history = historyOf(isFixed ? before : run);
  const turns = history.map((sample) => sample.turns);
  const values = history.map((sample) => sample[total]);
  const none = turns.map(() => null);
  if (isFixed) return [turns, turns.map(() => lastSample(run)[total]), values, none];

  const forecast = forecastOf(run);
  if (total !== "graphBytes" || !forecast || forecast <= (turns.at(-1) ?? 0))
    return [turns, values, none, none];
  return [
    [...turns, forecast],
    [...values, null],
    [...none.slice(1), values.at(-1) ?? 0, GRAPH_DEF_LIMIT],
    [...turns, forecast].map(() => GRAPH_DEF_LIMIT),
  ];
}

function forecastOf(run: Run | undefined): number | undefined {
  return run?.report && warningsOf(run.report)[0]?.forecast?.turn;
}

export function meters(run: Run | undefined, before: Run | undefined): TemplateResult {
  const { nodes, graphBytes, tensorflowBytes } = lastSample(run);
  const isAlarming = run?.report && warningsOf(run.report).length > 0;
  const forecast = forecastOf(run);
  const meter = (total: Total, label: string, figure: string, detail: string) =>
    html`<figure class="card">
      <figcaption>
        <span class="label">${label}</span>
        <strong data-figure=${label.toLowerCase()}>${figure}</strong>
        <span class="detail">${detail}</span>
      </figcaption>
      <graphloop-chart
        role="img"
        aria-label="${label} over the loop's turns"
        unit=${total === "nodes" ? "count" : "bytes"}
        .data=${guard([run?.samples, run?.pictures, before], () => chartOf(total, run, before))}
      ></graphloop-chart>
    </figure>`;
  return html`<section class="meters ${isAlarming ? "alarming" : ""}" aria-label="Size of the graph">
    ${meter("nodes", "Nodes", formatCount(nodes), before ? "Dashed: before the fix" : "Over the loop's turns")}
    ${meter("graphBytes", "GraphDef", formatBytes(graphBytes), forecast ? `Forecast: 2 GB at turn ${formatCompact(forecast)}` : "Exact. The limit is 2 GB")}
    ${meter("tensorflowBytes", "Memory", formatBytes(tensorflowBytes), "Estimated, in TensorFlow")}
  </section>`;
}
