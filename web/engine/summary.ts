// Helpers for reading a report, shared by the command line and the page.
import type { Finding, GraphSummary, Location, Place, ProgramError, Report } from "./report.ts";

/** The program's graphs and then the libraries' traces, as pictures and exports number them. */
export function allGraphs({ graphs, library = [] }: Report): Omit<GraphSummary, "ops" | "lines">[] {
  return [...graphs, ...library];
}

/** The nodes of all graphs, with the bodies of their loops and branches. */
export function totalNodes(report: Report): number {
  return allGraphs(report).reduce((sum, graph) => sum + graph.nodes + (graph.inner ?? 0), 0);
}

/** The findings that call for action. */
export function warningsOf(report: Report): Finding[] {
  return report.findings.filter(({ severity }) => severity !== "info");
}

export const wasCutShort = ({ ending }: Report): boolean =>
  ending === "limit" || ending === "stopped";

/** "train.py:7", or "train.ipynb:cell 3:2". */
export function placeOf({ file, line, cell, cellLine }: Place): string {
  return cell === undefined ? `${file}:${line}` : `${file}:cell ${cell}:${cellLine}`;
}

export const isSyntaxError = (type: string | undefined): boolean =>
  /^(Syntax|Indentation|Tab)Error$/.test(type ?? "");

/** A report holds no more, and leaves out those in the middle. */
const MOST_FRAMES = 2000;

/** The error as Python prints it. A frame that recursion repeats is shown three times. */
export function traceback({ type, message, frames }: ProgramError): string {
  const isSyntax = isSyntaxError(type);
  const lines = frames.length > 0 && !isSyntax ? ["Traceback (most recent call last):"] : [];
  let repeats = 0;
  frames.forEach((frame, index) => {
    const sameAs = (other?: Location) => other?.file === frame.file && other.line === frame.line;
    repeats = sameAs(frames[index - 1]) ? repeats + 1 : 0;
    if (repeats < 3) {
      const place = frame.cell
        ? `cell ${frame.cell}, line ${frame.cellLine}`
        : `line ${frame.line}`;
      lines.push(`  File "${frame.file}", ${place}${isSyntax ? "" : `, in ${frame.function}`}`);
      const code = frame.code.trim();
      if (code) lines.push(`    ${code}`);
      const indent = frame.code.length - frame.code.trimStart().length;
      if (code && isSyntax)
        lines.push(`    ${" ".repeat(Math.max(0, frame.column - 1 - indent))}^`);
    } else if (!sameAs(frames[index + 1])) {
      const atLeast = frames.length < MOST_FRAMES ? "" : "at least ";
      lines.push(`  [Previous line repeated ${atLeast}${repeats - 2} more times]`);
    }
  });
  return [...lines, message ? `${type}: ${message}` : type].join("\n");
}

/** What graphloop did or assumed on the program's behalf. */
export function notesOf(report: Report): string[] {
  return [
    ...report.notes,
    ...(report.assumptions ?? []).map((assumption) => `assumed: ${assumption}`),
    ...report.fallbacks.map(({ what, reason }) => `${what} ran on the CPU: ${reason}`),
  ];
}
