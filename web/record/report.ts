// The usual report, from a record. The engine judges each process on its own, and the report has
// each fault once.
import type { Finding, ModuleCost, Report } from "../engine/report.ts";
import { allGraphs } from "../engine/summary.ts";
import { formatCount, plural } from "../engine/units.ts";
import { measuresOf, measuresText } from "./measured.ts";
import { filesOf, type Part, RecordError, type Recording } from "./parts.ts";

/** Takes a profile and gives a `Diagnosed`, both as JSON. */
export type Diagnose = (profile: string) => string | Promise<string>;

interface Diagnosed {
  findings: Finding[];
  /** The files that the engine cannot parse, each with why. */
  unread: string[];
  error?: string;
}

const RANKS = { error: 2, warning: 1, info: 0 };

/** Each process's findings are a list. A fault that several share is kept where it is worst. */
function eachOnce(lists: Finding[][]): Finding[] {
  const weight = (finding: Finding) => finding.turns * finding.bytesPerTurn;
  const sorted = lists
    .flatMap((list) => list.map((finding) => ({ finding, list })))
    .sort(
      ({ finding: a }, { finding: b }) =>
        RANKS[b.severity] - RANKS[a.severity] || weight(b) - weight(a),
    );
  const owners = new Map<string, Finding[]>();
  return sorted.flatMap(({ finding, list }) => {
    const key = `${finding.rule} ${finding.locations[0]?.file}:${finding.lines[0]}`;
    if (!owners.has(key)) owners.set(key, list);
    return owners.get(key) === list ? finding : [];
  });
}

function costsOf(parts: Part[]): ModuleCost[] {
  const byLine = new Map<string, ModuleCost>();
  for (const { costs, profile } of parts) {
    for (const [index, line, nodes, bytes] of costs) {
      const file = profile.files[index]?.path ?? "";
      const known = byLine.get(`${line} ${file}`) ?? { nodes: 0, bytes: 0 };
      const sum = { nodes: known.nodes + nodes, bytes: known.bytes + bytes };
      byLine.set(`${line} ${file}`, { file, line, ...sum });
    }
  }
  return [...byLine.values()];
}

function overBudget({ graphs, library, profile }: Part, most: number): Finding[] {
  const { path: file = "", text = "" } = profile.files[0] ?? {};
  return [...graphs, ...library].flatMap((graph) => {
    const nodes = graph.nodes + (graph.inner ?? 0);
    if (nodes <= most) return [];
    const heaviest = Object.entries("lines" in graph ? graph.lines : { [graph.line]: nodes });
    const line = Math.max(1, Number(heaviest.sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0));
    const lines = text.split("\n", line);
    const code = lines.pop() ?? "";
    const from = lines.reduce((sum, above) => sum + above.length + 1, 0);
    const at = { file, line, column: 1, endLine: line, endColumn: 1, from, to: from, code };
    const what = graph.inner === undefined ? "The graph" : `The trace of ${graph.name}`;
    return {
      rule: "max-nodes",
      severity: "error",
      lines: [line],
      locations: [at],
      otherLines: [],
      message: `${what} has ${formatCount(nodes)} nodes, over the budget of ${formatCount(most)}.`,
      advice: "",
      estimated: false,
      turns: 0,
      nodesPerTurn: 0,
      bytesPerTurn: 0,
      fixes: [],
    };
  });
}

function endingOf({ parts, commands }: Recording): Pick<Report, "ending" | "inconclusive"> {
  const stopped = commands.find(({ stoppedAfter }) => stoppedAfter !== undefined);
  if (stopped) {
    const inconclusive = `the job was stopped after ${plural(stopped.stoppedAfter ?? 0, "second")}`;
    return { ending: "stopped", inconclusive };
  }
  const failed = commands.find(({ status }) => status !== 0);
  if (failed) {
    const how = failed.signal ? `was ended by ${failed.signal}` : `exited with ${failed.status}`;
    return { ending: "failed", inconclusive: `the job ${how}, so some of it may not have run` };
  }
  if (commands.length > 0 || parts.every(({ ending }) => ending === "finished"))
    return { ending: "finished" };
  return { ending: "stopped", inconclusive: "the job was killed, or is still running" };
}

/** What the record cannot show, though the job did it. */
function gapsIn({ parts, damagedLines }: Recording, unread: string[]): string[] {
  const total = (count: (part: Part) => number) => parts.reduce((sum, one) => sum + count(one), 0);
  const [unowned, leftOut] = [
    total((part) => part.unownedNodes),
    total((part) => part.graphsLeftOut),
  ];
  const isMuch = unowned > 0.1 * total((part) => part.moments.at(-1)?.[3] ?? 0);
  return [
    ...damagedLines.slice(0, 3).map((line) => `line ${line} of the record is damaged`),
    ...[...new Set(unread)].map((why) => `growth in a file is not traced to its lines (${why})`),
    isMuch &&
      `${plural(unowned, "node")} came of installed code alone: name its package with \`record --include\``,
    leftOut > 0 && `${plural(leftOut, "later graph")} were counted, and not examined`,
  ].filter((gap) => typeof gap === "string");
}

export async function reportOf(
  recording: Recording,
  diagnose: Diagnose,
  maxNodes = Infinity,
): Promise<Report> {
  const { parts, commands } = recording;
  const diagnosed: Diagnosed[] = [];
  for (const { profile } of parts)
    diagnosed.push(JSON.parse(await diagnose(JSON.stringify(profile))));
  const damage = diagnosed.find(({ error }) => error)?.error;
  if (damage) throw new RecordError(damage);

  const largest = parts[0] as Part;
  const file = filesOf(recording)[0]?.path ?? "";
  const costs = costsOf(parts);
  const recorded = measuresOf(largest, parts.length);
  const problem = parts.find((part) => part.problem)?.problem;
  const message = `recording stopped early, because ${problem}`;
  const { ending, inconclusive } = endingOf(recording);
  const unread = diagnosed.flatMap((one) => one.unread);
  const reasons = [problem && message, inconclusive, ...gapsIn(recording, unread)].filter(Boolean);
  const report: Report = {
    schema: 1,
    file,
    mode: largest.profile.tf1 ? "tf1" : "tf2",
    modeReason: `was recorded on TensorFlow ${largest.tensorflow}`,
    backend: "eigen",
    fallbacks: [],
    basis: "recorded",
    recorded,
    ending,
    exitCode: commands.find(({ status }) => status !== 0)?.status ?? 0,
    seconds: recorded.moments.at(-1)?.seconds ?? 0,
    sessionRuns: parts.reduce((sum, part) => sum + part.sessionRuns, 0),
    stdout: "",
    stderr: "",
    notes: [measuresText(recorded)],
    error: problem
      ? { type: "RecordError", cause: "unsupported", message, lines: [], frames: [] }
      : null,
    graphs: parts.flatMap((part) => part.graphs),
    library: parts.flatMap((part) => part.library),
    lineCosts: costs.filter((cost) => cost.file === file).map(({ file: _, ...cost }) => cost),
    moduleCosts: costs.filter((cost) => cost.file !== file),
    memory: {
      graphBytes: 0,
      tensorflowBytes: recorded.residentBytes.peak - recorded.residentBytes.first,
      engineGraphBytes: 0,
      tensorPeakBytes: 0,
    },
    findings: eachOnce([
      ...parts.map((part) => overBudget(part, maxNodes)),
      ...diagnosed.map((one) => one.findings),
    ]),
    ...(reasons.length > 0 && { inconclusive: reasons.join("; ") }),
  };
  report.memory.graphBytes = allGraphs(report).reduce((sum, graph) => sum + graph.bytes, 0);
  return report;
}
