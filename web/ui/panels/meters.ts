// The live figures, each with its chart over the loop's turns: nodes, GraphDef bytes and memory.
import { html, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Picture } from "../../engine/picture.ts";
import type { Finding } from "../../engine/report.ts";
import { allGraphs, warningsOf } from "../../engine/summary.ts";
import { formatBytes, formatCompact, formatCount } from "../../engine/units.ts";
import type { ChartData } from "../chart.ts";
import { lazily } from "../lazy.ts";
import { lastSample, type Run, type Sample } from "../runner.ts";
import { NOTABLE_PEAK } from "./timeline.ts";

const GRAPH_DEF_LIMIT = 2 ** 31;

type Growth = NonNullable<Picture["growth"]>[number];
export type Moment = Growth & { picture: Picture };

type Total = Exclude<keyof Sample, "turns">;

const loadChart = lazily("The charts", () => import("../chart.ts"));

/** Live tensors count as memory once they are notable, or a fix that hoards them would look best. */
function peakOf(run: Run | undefined): number {
  const peak = run?.report?.memory.tensorPeakBytes ?? 0;
  return peak >= NOTABLE_PEAK ? peak : 0;
}

/** The figures at the run's end. */
function totalsOf(run: Run | undefined): Sample {
  const last = lastSample(run);
  return { ...last, tensorflowBytes: last.tensorflowBytes + peakOf(run) };
}

/** The graph that has most of the nodes, if one does. */
function mainPicture(run: Run | undefined): Picture | undefined {
  const { pictures = [] } = run ?? {};
  return pictures.find(({ end }) => pictures.length === 1 || end > lastSample(run).nodes / 2);
}

/** One graph at a turn, with all the others whole. */
function sampleAt({ turn, picture, ...size }: Moment, run: Run | undefined): Sample {
  const last = lastSample(run);
  const whole = run?.report && allGraphs(run.report)[picture.graph];
  const nodes = size.nodes + (whole ? last.nodes - whole.nodes - (whole.inner ?? 0) : 0);
  const graphBytes = size.bytes + (whole ? last.graphBytes - whole.bytes : 0);
  // TensorFlow's memory is the constants, which the bytes stand for, and so much for each node.
  const perNode = (last.tensorflowBytes - last.graphBytes) / last.nodes;
  return { turns: turn, nodes, graphBytes, tensorflowBytes: graphBytes + nodes * perNode };
}

/** Live samples are as coarse as the clock, so a graph's exact growth replaces them. */
function historyOf(run: Run | undefined, picture = mainPicture(run)): Sample[] {
  const last = totalsOf(run);
  const exact = picture?.growth?.map((growth) => sampleAt({ ...growth, picture }, run));
  const isSteady = run?.report && !run.report.recorded && warningsOf(run.report).length === 0;
  if (!exact && (!run || isSteady || run.samples.length < 2))
    return [0, last.turns || 1].map((turns) => ({ ...last, turns }));
  // What comes after the loop, such as its gradient, is a step up at the last turn.
  const samples = exact ?? run?.samples ?? [];
  return [...samples, { ...last, turns: samples.at(-1)?.turns ?? 0 }];
}

/** After a fix, the old growth stays on the chart as a dashed line. */
function chartOf(
  total: Total,
  run: Run | undefined,
  before: Run | undefined,
  picture: Picture | undefined,
): ChartData {
  const isFixed = before && run?.report && warningsOf(run.report).length === 0;
  const history = isFixed ? historyOf(before) : historyOf(run, picture);
  const turns = history.map((sample) => sample.turns);
  const values = history.map((sample) => sample[total]);
  const none = turns.map(() => null);
  if (isFixed) return [turns, turns.map(() => totalsOf(run)[total]), values, none];

  const forecast = forecastOf(run);
  if (total !== "graphBytes") return [turns, values, none, none];
  if (!forecast || forecast.turn <= forecast.measuredTurns) {
    const isNear = lastSample(run).graphBytes > GRAPH_DEF_LIMIT / 100;
    return [turns, values, none, isNear ? turns.map(() => GRAPH_DEF_LIMIT) : none];
  }
  // The axis may count the turns of a loop around the one that the forecast counts.
  const isOuter = (turns.at(-1) ?? 0) < forecast.measuredTurns;
  const end = forecast.turn * (isOuter ? (turns.at(-1) || 1) / forecast.measuredTurns : 1);
  return [
    [...turns, end],
    [...values, null],
    [...none.slice(1), values.at(-1) ?? 0, GRAPH_DEF_LIMIT],
    [...turns, end].map(() => GRAPH_DEF_LIMIT),
  ];
}

function forecastOf(run: Run | undefined): Finding["forecast"] {
  return run?.report && warningsOf(run.report)[0]?.forecast;
}

/** With a `moment`, the figures are those of that turn. */
export function meters(
  run: Run | undefined,
  before: Run | undefined,
  moment: Moment | undefined,
): TemplateResult {
  const past = moment && sampleAt(moment, run);
  const { nodes, graphBytes, tensorflowBytes } = past ?? totalsOf(run);
  const peak = past ? 0 : peakOf(run);
  const memoryNote = peak
    ? `Estimated, with ${formatBytes(peak)} of tensors`
    : run?.report?.recorded
      ? "Measured, in the job"
      : "Estimated, in TensorFlow";
  const isAlarming = run?.report && warningsOf(run.report).length > 0;
  const forecast = forecastOf(run);
  const { turns } = lastSample(run);
  const nodesNote = before
    ? "Dashed: before the fix"
    : turns
      ? "Over the loop's turns"
      : "In all graphs";
  const bytesNote = forecast
    ? `${forecast.turn > forecast.measuredTurns ? "Forecast:" : "Reached"} 2 GB at turn ${formatCompact(forecast.turn)}`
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
        .data=${guard([run?.samples, run?.pictures, before, moment?.picture], () => chartOf(total, run, before, moment?.picture))}
      ></graphloop-chart>
    </figure>`;
  return html`${loadChart()}<section class="meters ${isAlarming ? "alarming" : ""}" aria-label="Size of the graph">
    ${meter("nodes", "Nodes", formatCount(nodes), nodesNote)}
    ${meter("graphBytes", "GraphDef", formatBytes(graphBytes), bytesNote)}
    ${meter("tensorflowBytes", "Memory", formatBytes(tensorflowBytes), memoryNote)}
  </section>`;
}
