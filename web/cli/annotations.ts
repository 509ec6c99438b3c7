// Findings as GitHub's workflow commands.
import type { Finding, Report } from "../engine/index.ts";
import { harmlessLines } from "./terminal.ts";

export function messageOf({ message, locations: [at] }: Finding): string {
  return at?.cell ? `Cell ${at.cell}, line ${at.cellLine}: ${message}` : message;
}

function command(level: string, properties: Record<string, unknown>, message: string): string {
  const escaped = (text: string, special: RegExp) =>
    harmlessLines(text).replace(special, encodeURIComponent);
  const list = Object.entries(properties).map(([k, v]) => `${k}=${escaped(`${v}`, /[%\r\n:,]/g)}`);
  return `::${level} ${list.join(",")}::${escaped(message, /[%\r\n]/g)}\n`;
}

export function githubText(report: Report): string {
  const findings = report.findings.map((finding) => {
    const at = finding.locations[0];
    // A notebook's lines are those of its JSON, which would mean nothing to a reader.
    const range = at && !at.cell ? { line: at.line, endLine: at.endLine, col: at.column } : {};
    const properties = { file: at?.file ?? report.file, ...range, title: finding.rule };
    return command(finding.severity.replace("info", "notice"), properties, messageOf(finding));
  });
  const { file, inconclusive } = report;
  const doubt = inconclusive
    ? command("notice", { file, title: "inconclusive" }, inconclusive)
    : "";
  return findings.join("") + doubt;
}
