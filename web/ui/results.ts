// What a workbench shows of its runs: the verdict, the notices and each panel.
import { html, nothing } from "lit";
import type { Limits } from "../engine/options.ts";
import type { Edit, Fix, Place, Report } from "../engine/report.ts";
import { isTheirError } from "./blame.ts";
import type { GraphView } from "./graph/graph-view.ts";
import type { Parts } from "./layouts.ts";
import { lazily } from "./lazy.ts";
import { appliedFix } from "./panels/evidence.ts";
import { exampleCard } from "./panels/example.ts";
import { findings } from "./panels/findings.ts";
import type { Offer } from "./panels/fixes.ts";
import { lifted, liftedCard } from "./panels/limits.ts";
import { type Moment, meters } from "./panels/meters.ts";
import { errorCard, failureCard, output, sketchCard } from "./panels/output.ts";
import type { Panel } from "./panels/tabs.ts";
import "./panels/timeline.ts";
import { topicCard } from "./panels/topic.ts";
import { verdictCard } from "./panels/verdict.ts";
import { haveSameFiles, type Sources, type Spot } from "./project.ts";
import { lastSample, type Run, type Runner } from "./runner.ts";

export interface Applied {
  fix: Fix;
  /** The turns of its finding. */
  turns: number;
  before: Sources;
  after: Sources;
  /** The run that it was a fix for. */
  run: Run | undefined;
}

/** The workbench's state, and what its cards may ask of it. */
export interface Bench {
  runner: Runner;
  sources: Sources;
  /** The fix that the text has just had. */
  applied: Applied | undefined;
  example: string | undefined;
  limits: Limits;
  moment: Moment | undefined;
  isReadOnly: boolean;
  isTabbed: boolean;
  home: string;
  arrange: GraphView["arrange"];
  run(): void;
  runWith(limits: Limits): void;
  writeExample(calls: string | undefined): void;
  apply(fix: Fix): void;
  undo(): void;
  mend(edits: Edit[]): void;
  reveal(spot: Spot): void;
  revealLine(place: Place): void;
  light(places: Place[]): void;
  showMoment(moment: Moment | undefined): void;
  downloadGraphDef(graph: number): Promise<void>;
}

const loadGraphs = lazily("The graph view", () => import("./graph/graphs.ts"));

/** A sketch, a pasted traceback and an error before the first node have no figures worth showing. */
function hasFigures({ basis, graphs, error, findings, topic }: Report): boolean {
  const isBlank = graphs.length === 0 && (error !== null || findings.some(({ quoted }) => quoted));
  return basis !== "sketch" && !isBlank && !topic;
}

/** Why a program had to be sketched, or an excerpt stopped, matters less than what was found. */
function isErrorBeside({ basis, topic, error, findings }: Report): boolean {
  if (error?.repair) return false;
  return basis === "sketch" || topic !== undefined || findings.some(({ estimated }) => estimated);
}

function error({ runner, sources, limits, isReadOnly, reveal, mend, runWith }: Bench): unknown {
  const { run, reported } = runner;
  const report = reported?.report;
  const error = report?.error;
  if (!report || !error) return nothing;
  const limit = error.setting;
  const isLifted = limit && limits[limit];
  // This error is from an earlier run, and the current one may never end.
  if (isLifted && run !== reported) return nothing;
  return errorCard(error, {
    isTheirs: isTheirError(report),
    sources: reported.sources,
    reveal,
    mend: !isReadOnly && haveSameFiles(reported.sources, sources) ? mend : undefined,
    lift: limit && !isLifted ? () => runWith(lifted(limits, limit)) : undefined,
  });
}

function notices(bench: Bench): unknown[] {
  const { runner, example, isReadOnly, writeExample: write } = bench;
  const report = runner.reported?.report;
  const calls = example ?? report?.example;
  const isWritten = example !== undefined;
  return [
    liftedCard(bench.limits, () => bench.runWith({})),
    runner.run?.failure ? failureCard(runner.run.failure, bench.run) : nothing,
    calls === undefined ? nothing : exampleCard({ calls, isWritten, isReadOnly, write }),
    report?.assumptions?.length && !report.topic
      ? sketchCard(report.assumptions, report.basis)
      : nothing,
    report && isErrorBeside(report) ? nothing : error(bench),
  ];
}

function offerOf({ sources, phase }: Run, bench: Bench): Offer {
  return {
    sources,
    isVerifying: phase !== "done",
    isStale: !haveSameFiles(sources, bench.sources),
    apply: bench.isReadOnly ? undefined : bench.apply,
    reveal: bench.reveal,
    home: bench.home,
  };
}

function findingsPanel(bench: Bench): unknown {
  const { runner, applied } = bench;
  const run = runner.reported;
  if (!run?.report || (!applied && run.report.findings.length === 0)) return nothing;
  const offer = offerOf(run, bench);
  return [
    applied ? appliedFix(applied.fix, applied.turns, bench.undo) : nothing,
    applied && offer.isStale ? nothing : findings(run.report, offer),
  ];
}

/** The last picture stays until the next is ready, so that the editor above it keeps its size. */
function graphPanel(bench: Bench): unknown {
  const { pictured } = bench.runner;
  if (!pictured?.pictures?.length) return nothing;
  return html`${loadGraphs()}<graphloop-graphs
    .pictures=${pictured.pictures}
    .file=${pictured.sources.entry}
    .arrange=${bench.arrange}
    .downloadGraphDef=${bench.downloadGraphDef}
    @point=${({ detail }: CustomEvent<Place[]>) => bench.light(detail)}
    @reveal=${({ detail }: CustomEvent<Place>) => bench.revealLine(detail)}
    @moment=${({ detail }: CustomEvent<Moment | null>) => bench.showMoment(detail ?? undefined)}
  ></graphloop-graphs>`;
}

function panel(name: Panel, bench: Bench): unknown {
  const { run, reported } = bench.runner;
  const report = reported?.report;
  // Until a run has made a node, its figures would only flash to zero between two quick runs.
  const live = lastSample(run).nodes === 0 && !run?.report ? (reported ?? run) : run;
  switch (name) {
    case "charts":
      if (live?.report && !hasFigures(live.report)) return nothing;
      return meters(live, bench.applied?.run, bench.moment);
    case "output":
      return output(run?.stdout ? run : reported);
    case "findings":
      return findingsPanel(bench);
    case "graph":
      return graphPanel(bench);
    case "timeline":
      return report?.timeline?.some(({ bytes }) => bytes > 0)
        ? html`<graphloop-timeline .report=${report} .isAlone=${bench.isTabbed} .light=${(lines: number[]) => bench.light(lines.map((line) => ({ file: report.file, line })))}></graphloop-timeline>`
        : nothing;
  }
}

export function results(bench: Bench): Omit<Parts, "editor"> {
  const { run, reported } = bench.runner;
  const report = reported?.failure ? undefined : reported?.report;
  return {
    verdict: reported && report ? verdictCard(report, offerOf(reported, bench)) : nothing,
    topic: reported && report?.topic ? topicCard(report.topic, offerOf(reported, bench)) : nothing,
    notices: notices(bench),
    footnotes: report && isErrorBeside(report) ? error(bench) : nothing,
    panel: (name) => panel(name, bench),
    isStale: reported !== run,
  };
}
