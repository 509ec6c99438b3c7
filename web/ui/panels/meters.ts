// The live figures, each with its chart over the loop's turns: nodes, GraphDef bytes and memory.
import { html, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Picture } from "../../engine/picture.ts";
import { warningsOf } from "../../engine/summary.ts";
import { formatBytes, formatCompact, formatCount } from "../../engine/units.ts";
import type { ChartData } from "../chart.ts";
import { lastSample, type Run, type Sample } from "../runner.ts";

const GRAPH_DEF_LIMIT = 2 ** 31;

export type Moment = NonNullable<Picture["growth"]>[number];

type Total = Exclude<keyof Sample, "turns">;

/** The exact growth, which there is once a program of one graph has been pictured. */
function growthOf(run: Run | undefined): Moment[] | undefined {
  return run?.pictures?.length === 1 ? run.pictures[0]?.growth : undefined;
}

/** TensorFlow's memory is the constants, which the bytes stand for, and so much for each node. */
function sampleAt({ turn, nodes, bytes }: Moment, last: Sample): Sample {
  const perNode = (last.tensorflowBytes - last.graphBytes) / last.nodes;
  return { turns: turn, nodes, graphBytes: bytes, tensorflowBytes: bytes + nodes * perNode };
}

/** Live samples are as coarse as the clock, so the exact growth replaces them. */
function historyOf(run: Run | undefined): Sample[] {
  const last = lastSample(run);
  const samples = growthOf(run)?.map((moment) => sampleAt(moment, last));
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
  if (total !== "graphBytes") return [turns, values, none, none];
  if (!forecast || forecast <= (turns.at(-1) ?? 0)) {
    const isNear = lastSample(run).graphBytes > GRAPH_DEF_LIMIT / 100;
    return [turns, values, none, isNear ? turns.map(() => GRAPH_DEF_LIMIT) : none];
  }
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

/** With a `moment`, the figures are those of that turn. */
export function meters(
  run: Run | undefined,
  before: Run | undefined,
  moment: Moment | undefined,
): TemplateResult {
  if (!customElements.get("graphloop-chart")) import("../chart.ts");
  const past = moment && growthOf(run) ? sampleAt(moment, lastSample(run)) : undefined;
  const { nodes, graphBytes, tensorflowBytes } = past ?? lastSample(run);
  const isAlarming = run?.report && warningsOf(run.report).length > 0;
  const forecast = forecastOf(run);
  const { turns } = lastSample(run);
  const nodesNote = before
    ? "Dashed: before the fix"
    : turns
      ? "Over the loop's turns"
      : "In all graphs";
  const bytesNote = forecast
    ? `${forecast > turns ? "Forecast:" : "Reached"} 2 GB at turn ${formatCompact(forecast)}`
    : "Exact. The limit is 2 GB";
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
        .mark=${past?.turns}
        .data=${guard([run?.samples, run?.pictures, before], () => chartOf(total, run, before))}
      ></graphloop-chart>
    </figure>`;
  return html`<section class="meters ${isAlarming ? "alarming" : ""}" aria-label="Size of the graph">
    ${meter("nodes", "Nodes", formatCount(nodes), nodesNote)}
    ${meter("graphBytes", "GraphDef", formatBytes(graphBytes), bytesNote)}
    ${meter("tensorflowBytes", "Memory", formatBytes(tensorflowBytes), "Estimated, in TensorFlow")}
  </section>`;
}
