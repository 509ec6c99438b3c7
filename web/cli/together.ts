// Merges the reports of several programs. They may import the same modules, and so have the same
// findings and lines.
import { resolve } from "node:path";
import type { Finding, Gap, Location, Report } from "../engine/index.ts";

const RANKS = { error: 4, warning: 2, info: 0 };

const keyOf = ({ file, line }: Location): string => `${resolve(file)}:${line}`;
const rankOf = ({ severity, estimated }: Finding): number => RANKS[severity] + (estimated ? 0 : 1);

interface Sighting {
  report: Report;
  finding: Finding;
}

/** The findings of one rule that blame the same line, though each may blame another most. */
function sightingsByFault(reports: Report[]): Sighting[][] {
  const byLine = new Map<string, Sighting[]>();
  const faults: Sighting[][] = [];
  for (const report of reports) {
    for (const finding of report.findings) {
      const [first] = finding.locations;
      const keys = [...(first ? [first] : []), ...finding.otherLines].map(
        (at) => `${finding.rule} ${at.file === "<example>" ? report.file : keyOf(at)}`,
      );
      // A helper's line may have a small part in faults that have nothing else in common.
      const isSame = ({
        finding: {
          locations: [blamed],
        },
      }: Sighting) => blamed !== undefined && keys.includes(`${finding.rule} ${keyOf(blamed)}`);
      const known = byLine.get(keys[0] ?? "");
      const fault = known?.some(isSame) ? known : [];
      if (fault.length === 0) faults.push(fault);
      fault.push({ report, finding });
      for (const key of keys) if (key === keys[0] || !byLine.has(key)) byLine.set(key, fault);
    }
  }
  return faults;
}

/**
 * Leaves each finding only in the report that has the best case for it, with the loops of the
 * others added to its locations.
 */
export function reportOnce(reports: Report[]): void {
  for (const sightings of sightingsByFault(reports)) {
    const [best, ...others] = sightings.sort((a, b) => rankOf(b.finding) - rankOf(a.finding));
    for (const { report, finding } of others) {
      if (!best || report === best.report) continue;
      report.findings.splice(report.findings.indexOf(finding), 1);
      const loop = finding.locations.at(-1);
      if (!loop || finding.severity === "info") continue;
      if (best.finding.locations.some((at) => keyOf(at) === keyOf(loop))) continue;
      best.finding.locations.push(loop);
      best.finding.lines.push(loop.line);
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

/** Whether a report stays inconclusive, which it does not if other programs reached all its code. */
export function isInconclusive({ file, inconclusive, coverage }: Report, reach: Reach): boolean {
  if (!inconclusive) return false;
  const hadGaps = (coverage?.notReached ?? 0) > 0;
  return !hadGaps || reach.gaps.some((gap) => gap.file === file && !gap.sketched);
}
