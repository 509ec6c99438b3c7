// Judges one fix by running both versions of a job on real TensorFlow. It knows no fix by name.
import type { Check, Claims, Finding, Fix, Measures, Report } from "../../engine/index.ts";
import { allGraphs, warningsOf } from "../../engine/summary.ts";
import { formatBytes, formatCount, plural } from "../../engine/units.ts";
import { type Comparison, compareFetched, compareVariables, type Side } from "./results.ts";
import { compareTexts } from "./texts.ts";
import { hasFinished, howItEnds, type Manner, type Trial } from "./trial.ts";

export type Verdict = Pick<Fix, "status" | "reason" | "checks" | "before" | "after">;

/** One text of the project. Each of its runs is made once, when it is first asked for. */
export interface Version {
  run(manner: Manner): Promise<Trial>;
  /** What the probe saw in a run. */
  reportOf(trial: Trial): Promise<Report | undefined>;
}

export interface Case {
  original: Version;
  fixed: Version;
  finding: Finding;
  /** The file that is edited, from the top of the project. */
  file: string;
  claims: Claims;
  /** Whether the engine has compared values already, so that TensorFlow need only not refute it. */
  wasVerified: boolean;
}

const refusalsIn = (report?: Report): number =>
  report?.findings.filter(({ severity }) => severity === "error").length ?? 0;

/** A job that a finalized graph ends shows all that it means to do only if the graph stays open. */
export async function mannerFor(version: Version): Promise<Manner> {
  const closed = await version.reportOf(
    await version.run({ manner: "plain", keepsGraphsOpen: false }),
  );
  return {
    manner: "plain",
    keepsGraphsOpen: closed?.ending === "failed" && refusalsIn(closed) > 0,
  };
}

interface Compared extends Comparison {
  name: string;
  unit: string;
  /** How many of the things compared were computed, as a fixed line of text is not. */
  values: number;
}

const firstDifferent = (all: Compared[]) => all.find(({ difference }) => difference);

function compareValues(before: Trial, after: Trial, file: string, claims?: Claims): Compared[] {
  const sideOf = (trial: Trial, lines: number[] = []): Side => ({
    results: trial.results,
    isWhole: hasFinished(trial),
    isUnmatched: (one) =>
      one.file === file && lines.some((line) => one.lines[0] <= line && line <= one.lines[1]),
  });
  const fetched = compareFetched(
    sideOf(before, claims?.droppedLines),
    sideOf(after, claims?.addedLines),
  );
  const variables =
    hasFinished(before) && hasFinished(after)
      ? compareVariables(before.results, after.results, claims?.sharesVariables ?? false)
      : { count: 0 };
  return [
    { name: "fetched values", unit: "tensor", values: fetched.count, ...fetched },
    { name: "final variables", unit: "variable", values: variables.count, ...variables },
  ];
}

function compareWritten(before: Trial, after: Trial, twice?: Trial[]): Compared[] {
  const compare = (textOf: (trial: Trial) => string) => {
    const of = (trial: Trial) => ({ text: textOf(trial), isWhole: hasFinished(trial) });
    return compareTexts(of(before), of(after), twice?.map(of));
  };
  const output = compare(({ stdout }) => stdout);
  const areWhole = hasFinished(before) && hasFinished(after);
  const files = compare((trial) => (areWhole ? trial.files.join("\n") : ""));
  return [
    { name: "output", unit: "line", values: output.floats, ...output },
    { name: "files", unit: "file", values: 0, ...files, count: areWhole ? before.files.length : 0 },
  ];
}

function measuresOf(trial: Trial, report: Report): Measures {
  // As on the engine, a 1.x job is as large as its largest graph, and a 2.x job keeps all traces.
  const total = (sizes: number[]) =>
    sizes.reduce(
      (a, b) => (report.mode === "tf1" && report.library.length === 0 ? Math.max(a, b) : a + b),
      0,
    );
  const graphs = allGraphs(report);
  return {
    nodes: total(graphs.map(({ nodes, inner = 0 }) => nodes + inner)),
    graphBytes: total(graphs.map(({ bytes }) => bytes)),
    tensorflowBytes: report.memory.tensorflowBytes,
    tensorPeakBytes: 0,
    traces: graphs.filter(({ inner }) => inner !== undefined).length,
    seconds: trial.seconds,
    finished: hasFinished(trial),
    stdout: trial.stdout,
  };
}

function gainOf(
  { claims, finding }: Case,
  [was, now]: [Report, Report],
  [before, after]: [Measures, Measures],
): Check {
  if (claims.gain === "other") {
    const count = (report: Report) =>
      warningsOf(report).filter(({ rule }) => rule === finding.rule).length;
    const passed = count(now) < count(was);
    return {
      name: "finding gone",
      passed,
      detail: `the probe ${passed ? "no longer" : "still"} finds it`,
    };
  }
  const size = claims.gain === "bytes" ? "graphBytes" : "nodes";
  return {
    name: "smaller graph",
    passed: after[size] < before[size],
    detail:
      `${plural(after.nodes, "node")} (${formatBytes(after.graphBytes)}), ` +
      `from ${formatCount(before.nodes)} (${formatBytes(before.graphBytes)})`,
  };
}

/** Why the way that the two ended settles the matter, if it does. */
function judgeEndings(before: Trial, after: Trial): Pick<Verdict, "status" | "reason"> | undefined {
  const [was, now] = [howItEnds(before), howItEnds(after)];
  const isCut = ({ command }: Trial) => command.stoppedAfter !== undefined;
  if (hasFinished(before)) {
    if (hasFinished(after)) return undefined;
    return { status: isCut(after) ? "unverified" : "failed", reason: `the fixed job ${now}` };
  }
  // One that was too slow, or was killed for its memory, is compared as far as it got.
  const isPrefix = isCut(before) || before.command.signal === "SIGKILL";
  if (isPrefix && after.command.status === 0) return undefined;
  return {
    status: "unverified",
    reason: `the original ${was}, and the fixed job ${now === was ? "does too" : now}`,
  };
}

/** Compares the two as they are; then without what varies by itself; then with draws held alike. */
async function compareAll(
  { original, fixed, file, claims }: Case,
  manners: [Manner, Manner],
): Promise<{ all: Compared[]; how: string; excuse?: string }> {
  const [before, after] = [await original.run(manners[0]), await fixed.run(manners[1])];
  const compare = (was: Trial, now: Trial, twice?: Trial[]) => [
    ...compareValues(was, now, file, claims),
    ...compareWritten(was, now, twice),
  ];
  const asWritten = compare(before, after);
  if (!firstDifferent(asWritten)) return { all: asWritten, how: "" };

  const again = await original.run({ ...manners[0], manner: "unsteady" });
  const twice = again.command.status === before.command.status ? [before, again] : undefined;
  const all = compare(before, after, twice);
  const how = ", but for what varies between two runs of the original";
  if (!firstDifferent(all)) return { all, how };
  const unsteady = firstDifferent(compareValues(before, again, file));
  if (unsteady)
    return { all, how, excuse: `two runs of the original differ in their ${unsteady.name}` };
  if (!claims.draws) return { all, how };

  const was = await original.run({ ...manners[0], manner: "counted" });
  const now = await fixed.run({ ...manners[1], manner: "counted" });
  const held = compare(was, now, twice);
  const ranAlike = was.command.status === before.command.status && !judgeEndings(was, now);
  if (ranAlike && !firstDifferent(held))
    return { all: held, how: ", with random draws held alike" };
  return { all, how, excuse: "its random draws could not be held alike, and the results differ" };
}

export async function judge(given: Case): Promise<Verdict> {
  const { original, fixed, finding } = given;
  const manner = await mannerFor(original);
  const isRefused = manner.keepsGraphsOpen;
  // The graph stays open to the ops of another finding, which will have a fix of its own.
  const open = isRefused ? await original.reportOf(await original.run(manner)) : undefined;
  const keepsGraphsOpen = refusalsIn(open) > Number(finding.severity === "error");
  const manners: [Manner, Manner] = [manner, { ...manner, keepsGraphsOpen }];
  const [before, after] = [await original.run(manners[0]), await fixed.run(manners[1])];
  const [was, now] = [await original.reportOf(before), await fixed.reportOf(after)];
  const where = `on TensorFlow ${was?.recorded?.tensorflow}`;
  const ended = judgeEndings(before, after);
  if (ended) {
    const checks = [{ name: `runs ${where}`, passed: false, detail: ended.reason }];
    return { ...ended, checks: ended.status === "failed" ? checks : [] };
  }
  if (!was || !now || was.error || now.error) {
    const reason = (was?.error ?? now?.error)?.message ?? "the fixed job never imports TensorFlow";
    return { status: "unverified", reason, checks: [] };
  }

  const measures: [Measures, Measures] = [measuresOf(before, was), measuresOf(after, now)];
  const gain = gainOf(given, [was, now], measures);
  const checks =
    isRefused && finding.severity === "error" ? [] : [{ ...gain, name: `${gain.name} ${where}` }];
  const { all, how, excuse } = await compareAll(given, manners);
  const extent = hasFinished(before) && hasFinished(after) ? "" : ", as far as both got";
  for (const { name, unit, count, difference } of all) {
    const isText = unit === "line" || unit === "file";
    const detail =
      difference ?? plural(count, unit) + extent + (isText || !how.includes("varies") ? how : "");
    if (count > 0 || difference)
      checks.push({ name: `${name} ${where}`, passed: !difference, detail });
  }
  const verdict = { checks, before: measures[0], after: measures[1] };
  const failed = checks.find(({ passed }) => !passed);
  if (failed && (!excuse || !gain.passed))
    return { ...verdict, status: "failed", reason: `${failed.name}: ${failed.detail}` };
  if (excuse) return { ...verdict, status: "unverified", reason: `${where}, ${excuse}` };
  if (given.wasVerified || all.some(({ values }) => values > 0))
    return { ...verdict, status: "verified", reason: "" };
  return {
    ...verdict,
    status: "unverified",
    reason: `${where}, the job computes no value that could be compared`,
  };
}
