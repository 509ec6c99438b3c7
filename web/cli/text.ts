// Reports for people: findings with a code frame, and the heaviest lines.
import type { Finding, Fix, Location, ProgramError, Report } from "../engine/index.ts";
import { allGraphs, notesOf, placeOf, totalNodes, traceback } from "../engine/summary.ts";
import { formatBytes, formatCount, formatSeconds, plural } from "../engine/units.ts";
import { LIMIT_FLAGS } from "./arguments.ts";
import { harmless, harmlessLines, type Paint, type Style } from "./terminal.ts";

const SEVERITY_STYLES = { error: "red", warning: "yellow", info: "cyan" } as const;
const HEAVIEST_SHOWN = 5;
const SKETCHED = "The program cannot run here, so it was sketched, and its figures are estimates.";

function codeFrame(at: Location, style: Style, paint: Paint): string[] {
  const number = String(at.cellLine ?? at.line);
  const margin = " ".repeat(number.length);
  const lead = at.code.slice(0, at.column - 1).replace(/[^\t]/g, " ");
  const end = at.endLine === at.line ? at.endColumn : at.code.length + 1;
  return [
    `  ${paint("dim", `${number} |`)} ${harmless(at.code)}`,
    `  ${paint("dim", `${margin} |`)} ${lead}${paint(style, "^".repeat(Math.max(1, end - at.column)))}`,
  ];
}

/** "verified, 2,006 nodes -> 26", or why not. */
export function verdictText({
  status,
  reason,
  before,
  after,
}: Omit<Fix, "edits" | "claims">): string {
  if (status !== "verified") return harmless(`${status}: ${reason}`);
  if (!before || !after) return status;
  return `verified, ${plural(before.nodes, "node")} -> ${formatCount(after.nodes)}`;
}

export function findingText(finding: Finding, paint: Paint): string {
  const { severity, rule, code, locations, forecast } = finding;
  const style = SEVERITY_STYLES[severity];
  const [guilty, ...callers] = locations;
  const place = guilty ? `${harmless(placeOf(guilty))}: ` : "";
  const message = harmless(finding.message) + (code ? paint("dim", ` [${code}]`) : "");
  const row = (label: string, text: string) => `  ${paint("bold", `${label}:`)} ${text}`;
  const lines = [
    `${paint("bold", place)}${paint(style, `${severity}[${rule}]`)} ${message}`,
    ...(guilty ? codeFrame(guilty, style, paint) : []),
    ...callers.map((at) => row("from", harmless(`${placeOf(at)}: ${at.code.trim()}`))),
  ];
  if (forecast) {
    const memory = `with about ${formatBytes(forecast.tensorflowBytes)} of TensorFlow's memory`;
    lines.push(
      row("forecast", `2 GB of GraphDef at turn ${formatCount(forecast.turn)}, ${memory}`),
    );
  }
  for (const fix of finding.fixes) {
    const verdict = fix.status === "unchecked" ? "not verified yet" : verdictText(fix);
    lines.push(row("fix", `${harmless(fix.title)} (${verdict})`));
  }
  if (finding.advice) lines.push(row("help", harmless(finding.advice)));
  return `${lines.join("\n")}\n`;
}

/** What to do about an error, where graphloop knows. */
export function hintFor(error: ProgramError): string {
  const { repair, setting } = error;
  if (repair) return `Likely repair: ${repair.title}. The playground makes it in one click.\n`;
  return setting ? `If the program needs more, raise --${LIMIT_FLAGS[setting]}.\n` : "";
}

/** How the run ended, unless it simply finished. */
export function endingText({ error, ending }: Report): string {
  if (!error) return ending === "stopped" ? "Stopped.\n" : "";
  const frames = error.frames.map((frame) => ({ ...frame, file: harmless(frame.file) }));
  return `${harmlessLines(traceback({ ...error, frames }))}\n${hintFor(error)}`;
}

export function notesText(report: Report, paint: Paint): string {
  const calls = report.example?.trim().split("\n") ?? [];
  const examples = calls.map((call) => `ran the example ${call} (see --example)`);
  return [...(report.basis === "sketch" ? [SKETCHED] : []), ...notesOf(report), ...examples]
    .map((note) => `${paint("cyan", "note:")} ${harmless(note)}\n`)
    .join("");
}

/** The size of the graphs, and the lines that made most of them. */
export function graphsText(report: Report, source: string, paint: Paint): string {
  const { length } = allGraphs(report);
  if (length === 0) return "";
  const sourceLines = source.split(/\r\n?|\n/);
  const heaviest = report.lineCosts.toSorted((a, b) => b.nodes - a.nodes).slice(0, HEAVIEST_SHOWN);
  const row = (line: string, nodes: string, bytes: string) =>
    `${line.padStart(9)}${nodes.padStart(12)}${bytes.padStart(9)}`;
  const size = `${plural(totalNodes(report), "node")} in ${plural(length, "graph")}`;
  const setting = `${report.mode.toUpperCase()}, ${report.backend}, ${formatSeconds(report.seconds)}`;
  const lines = [
    `${paint("bold", size)}, ${formatBytes(report.memory.graphBytes)} of GraphDef (${setting})`,
    paint("dim", row(heaviest[0]?.cell ? "cell:line" : "line", "nodes", "bytes")),
    ...heaviest.map(({ line, cell, cellLine, nodes, bytes }) => {
      const place = cell ? `${cell}:${cellLine}` : String(line);
      const code = harmless(sourceLines[line - 1]?.trim().slice(0, 70) ?? "");
      return `${row(place, formatCount(nodes), formatBytes(bytes))}  ${code}`;
    }),
  ];
  return `${lines.join("\n")}\n`;
}
