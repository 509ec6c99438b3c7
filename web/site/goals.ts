// A lesson's goal, and whether a run has met it.
import type { Backend, Report } from "../engine/report.ts";
import { totalNodes } from "../engine/summary.ts";
import { formatBytes, plural } from "../engine/units.ts";

const MEASURES = {
  nodes: [totalNodes, (n) => plural(n, "node")],
  graphBytes: [(r) => r.memory.graphBytes, (n) => `${formatBytes(n)} of GraphDef`],
  peakBytes: [(r) => r.memory.tensorPeakBytes, (n) => `${formatBytes(n)} alive at the peak`],
  traces: [(r) => r.graphs.length, (n) => plural(n, "trace")],
  runs: [(r) => r.sessionRuns, (n) => plural(n, "session run")],
} satisfies Record<string, [(report: Report) => number, (amount: number) => string]>;

export interface Goal {
  text: string;
  most: Partial<Record<keyof typeof MEASURES, number>>;
  backend?: Backend;
  /** What the solution prints. */
  stdout: string;
}

/** What stands between a run and the goal, or nothing if it is met. */
export function shortfall(goal: Goal, report: Report): string | undefined {
  if (report.ending !== "finished" || report.basis !== "run") return "the program does not finish";
  if (report.graphs.length === 0) return "the program builds no graph";
  for (const [name, [measure, describe]] of Object.entries(MEASURES)) {
    const most = goal.most[name as keyof typeof MEASURES];
    if (most !== undefined && measure(report) > most) return `it has ${describe(measure(report))}`;
  }
  if (report.stdout !== goal.stdout)
    return `its output should end in ${goal.stdout.trim().split("\n").at(-1)}`;
  return undefined;
}
