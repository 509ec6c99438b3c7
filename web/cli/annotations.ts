// Findings as GitHub's workflow commands.
import type { Finding, Report } from "../engine/index.ts";
import { gapText } from "./summary.ts";
import { harmlessLines } from "./terminal.ts";
import { isInconclusive, type Reach } from "./together.ts";

export function messageOf({ message, locations: [at] }: Finding): string {
  return at?.cell ? `Cell ${at.cell}, line ${at.cellLine}: ${message}` : message;
}

function command(level: string, properties: Record<string, unknown>, message: string): string {
  const escaped = (text: string, special: RegExp) =>
    harmlessLines(text).replace(special, encodeURIComponent);
  const list = Object.entries(properties).map(([k, v]) => `${k}=${escaped(`${v}`, /[%\r\n:,]/g)}`);
  return `::${level} ${list.join(",")}::${escaped(message, /[%\r\n]/g)}\n`;
}

function findingCommand(report: Report, finding: Finding): string {
  const at = finding.locations[0];
  // A notebook's lines are those of its JSON, which would mean nothing to a reader.
  const range = at && !at.cell ? { line: at.line, endLine: at.endLine, col: at.column } : {};
  const properties = { file: at?.file ?? report.file, ...range, title: finding.rule };
  return command(finding.severity.replace("info", "notice"), properties, messageOf(finding));
}

/** What was not examined is a notice, unless `isStrict` makes it a reason to fail. */
export function githubText(reports: Report[], reach: Reach, isStrict: boolean): string {
  const commands = reports.flatMap((report) => {
    const { file, findings, inconclusive = "" } = report;
    const level = isStrict ? "warning" : "notice";
    const notice = command(level, { file, title: "inconclusive" }, inconclusive);
    const found = findings.map((finding) => findingCommand(report, finding));
    return isInconclusive(report, reach) ? [...found, notice] : found;
  });
  for (const gap of isStrict ? reach.gaps : []) {
    const properties = { file: gap.file, ...(gap.cell ? {} : { line: gap.line }) };
    if (!gap.sketched)
      commands.push(command("warning", { ...properties, title: "not reached" }, gapText(gap)));
  }
  return commands.join("");
}
