// The reports of several programs as one account. They may reach the same modules, and so the same
// findings and lines.
import { resolve } from "node:path";
import type { Finding, Gap, Location, Report } from "../engine/index.ts";

const RANKS = { error: 4, warning: 2, info: 0 };

const keyOf = ({ file, line }: Location): string => `${resolve(file)}:${line}`;
const rankOf = ({ severity, estimated }: Finding): number => RANKS[severity] + (estimated ? 0 : 1);

/**
 * Leaves each finding only in the report that has the best case for it, with the loops of the
 * others added to its locations.
 */
export function reportOnce(reports: Report[]): void {
  const best = new Map<string, Report>();
  const alike = new Map<string, Finding[]>();
  const nameOf = (report: Report, { rule, locations: [at] }: Finding): string =>
    `${rule} ${at && at.file !== "<example>" ? keyOf(at) : report.file}`;
  for (const report of reports) {
    for (const finding of report.findings) {
      const name = nameOf(report, finding);
      const earlier = alike.get(name) ?? [];
      if (earlier.every((other) => rankOf(finding) > rankOf(other))) best.set(name, report);
      alike.set(name, [...earlier, finding]);
    }
  }
  for (const report of reports) {
    report.findings = report.findings.filter((one) => best.get(nameOf(report, one)) === report);
    for (const finding of report.findings) {
      for (const other of alike.get(nameOf(report, finding)) ?? []) {
        const loop = other.locations.at(-1);
        if (!loop || other.severity === "info" || report.findings.includes(other)) continue;
        if (finding.locations.some((at) => keyOf(at) === keyOf(loop))) continue;
        finding.locations.push(loop);
        finding.lines.push(loop.line);
      }
    }
  }
}

export interface Reach {
  run: number;
  sketched: number;
  notReached: number;
  gaps: (Gap & { file: string })[];
}

/** The TensorFlow lines of the files that were checked, each as far as any program reached it. */
export function reachOf(reports: Report[]): Reach {
  const ran = new Set<string>();
  const sketched = new Map<string, Gap>();
  for (const { file, run, gaps } of reports.flatMap(({ coverage }) => coverage?.files ?? [])) {
    const path = resolve(file);
    for (const line of run) ran.add(`${path}:${line}`);
    for (const gap of gaps) if (gap.sketched) sketched.set(`${path}:${gap.line}`, gap);
  }
  const reach: Reach = { run: 0, sketched: 0, notReached: 0, gaps: [] };
  for (const { file, coverage } of reports) {
    const own = coverage?.files[0];
    reach.run += own?.run.length ?? 0;
    for (const gap of own?.gaps ?? []) {
      const key = `${resolve(file)}:${gap.line}`;
      const best = gap.sketched ? gap : { ...gap, ...sketched.get(key) };
      reach[ran.has(key) ? "run" : best.sketched ? "sketched" : "notReached"] += 1;
      if (!ran.has(key)) reach.gaps.push({ file, ...best });
    }
  }
  return reach;
}

/** Whether a report's doubt stands, which it does not if other programs reached all its code. */
export function isInDoubt({ file, inconclusive, coverage }: Report, reach: Reach): boolean {
  if (!inconclusive) return false;
  const hadGaps = (coverage?.notReached ?? 0) > 0;
  return !hadGaps || reach.gaps.some((gap) => gap.file === file && !gap.sketched);
}
