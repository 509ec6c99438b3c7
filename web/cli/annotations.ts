// Findings for a CI service: GitHub's workflow commands, and SARIF 2.1.0.
import { isAbsolute, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Finding, Location, Report, Rule } from "../engine/index.ts";
import { harmlessJson, harmlessLines } from "./terminal.ts";

function messageOf({ message, locations: [at] }: Finding): string {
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

/** Brackets would be read as a link, and braces as a placeholder. */
function sarifMessage(text: string): object {
  return { text: text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") };
}

function artifact(file: string): object {
  const relative = file.split(sep).map(encodeURIComponent).join("/");
  return { uri: isAbsolute(file) ? pathToFileURL(file).href : relative };
}

function physical({ file, line, column, endLine, endColumn, cell }: Location): object {
  const region = { startLine: line, startColumn: column, endLine, endColumn };
  return { physicalLocation: { artifactLocation: artifact(file), ...(cell ? {} : { region }) } };
}

export function sarifText(reports: Report[], rules: Rule[], version: string): string {
  const driver = {
    name: "graphloop",
    version,
    rules: rules.map(({ name, summary, page }) => ({
      id: name,
      shortDescription: { text: summary },
      help: { text: summary, markdown: page },
    })),
  };
  const results = reports
    .flatMap((report) => report.findings)
    .map((finding) => ({
      ruleId: finding.rule,
      level: finding.severity.replace("info", "note"),
      message: sarifMessage(messageOf(finding)),
      locations: finding.locations.slice(0, 1).map(physical),
      relatedLocations: finding.locations.slice(1).map((at, id) => ({ id, ...physical(at) })),
    }));
  const toolExecutionNotifications = reports
    .filter((report) => report.inconclusive)
    .map(({ file, inconclusive }) => ({
      level: "note",
      message: sarifMessage(`Inconclusive: ${inconclusive}`),
      locations: [{ physicalLocation: { artifactLocation: artifact(file) } }],
    }));
  const invocations = [{ executionSuccessful: true, toolExecutionNotifications }];
  const log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, columnKind: "utf16CodeUnits", invocations, results }],
  };
  return `${harmlessJson(log, 2)}\n`;
}
