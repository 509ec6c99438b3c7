// The line that ends a check: what was found, and how much was looked at.
import type { Gap, Report } from "../engine/index.ts";
import { placeOf, warningsOf } from "../engine/summary.ts";
import { formatCount, plural } from "../engine/units.ts";
import { isInconclusive, type Reach } from "./together.ts";

const REASONS: Record<Gap["reason"], string> = {
  stopped: "after the program stopped",
  uncalled: "in code that nothing calls",
  handler: "in an except clause",
  branch: "in a branch that was not taken",
};

function share(gaps: Gap[], what: string): string[] {
  const why = Object.entries(REASONS).flatMap(([reason, text]) => {
    const count = gaps.filter((gap) => gap.reason === reason).length;
    if (count === 0) return [];
    return count === gaps.length ? text : `${formatCount(count)} ${text}`;
  });
  return gaps.length > 0 ? [`${formatCount(gaps.length)} ${what} (${why.join(", ")})`] : [];
}

function reachText({ run, gaps }: Reach): string {
  if (run + gaps.length === 0) return "";
  const parts = [
    `${formatCount(run)} run`,
    ...share(
      gaps.filter(({ sketched }) => sketched),
      "sketched",
    ),
    ...share(
      gaps.filter(({ sketched }) => !sketched),
      "not reached",
    ),
  ];
  return ` Of ${plural(run + gaps.length, "line")} of TensorFlow: ${parts.join(", ")}.`;
}

function howToFix(reports: Report[]): string {
  const fixable = reports
    .flatMap(warningsOf)
    .filter(({ fixes }) => fixes.some(({ status }) => status !== "failed"));
  if (fixable.length === 0) return "";
  if (reports.every(({ recorded }) => recorded))
    return " `graphloop fix --python PYTHON` verifies the fixes on your TensorFlow, and shows them.";
  return fixable.every(({ estimated }) => estimated)
    ? " `graphloop fix --unsafe` shows the fixes, which a sketch cannot verify."
    : " `graphloop fix` verifies and shows the fixes.";
}

/** For one program that ran to its end with every line reached, and showed nothing. */
function leakText([report, ...others]: Report[], { run, gaps }: Reach, counts: Counts): string {
  const isWhole = report?.basis === "run" && report.ending === "finished" && !report.inconclusive;
  const isAll = others.length + gaps.length + counts.inBaseline + counts.failed === 0 && run > 0;
  const isClean = isWhole && isAll && report.findings.length === 0;
  return isClean ? " No growth was found, so a leak would lie elsewhere." : "";
}

export interface Counts {
  inBaseline: number;
  /** Files that could not be checked. */
  failed: number;
}

export function summaryText(reports: Report[], reach: Reach, counts: Counts): string {
  const warnings = reports.flatMap(warningsOf);
  const inconclusive = reports.filter((report) => isInconclusive(report, reach)).length;
  const parts = [`${plural(warnings.length, "problem")} in ${plural(reports.length, "file")}`];
  if (counts.inBaseline > 0) parts.push(`${counts.inBaseline} more in the baseline`);
  if (inconclusive > 0) parts.push(`${inconclusive} inconclusive`);
  if (counts.failed > 0) parts.push(`${counts.failed} not checked`);
  return `${parts.join(", ")}.${reachText(reach)}${howToFix(reports)}${leakText(reports, reach, counts)}\n`;
}

export function gapText(gap: Gap & { file: string }): string {
  return `${placeOf(gap)}: not reached: it is ${REASONS[gap.reason]}`;
}
