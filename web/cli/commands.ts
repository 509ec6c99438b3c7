// `run`, `check`, `fix` and `export`. A program's output, findings and diffs go to standard
// output, and all that is said about them to standard error.
import { version } from "../../package.json";
import {
  type CheckOptions,
  check,
  type ExportOptions,
  exportGraph,
  type FixReport,
  fix,
  type ProgramError,
  type Report,
  rules,
  run,
} from "../engine/index.ts";
import { isSyntaxError, placeOf, totalNodes, traceback, warningsOf } from "../engine/summary.ts";
import { formatBytes, plural } from "../engine/units.ts";
import { githubText } from "./annotations.ts";
import { CliError, choice, type Invocation, LIMIT_FLAGS, wholeNumber } from "./arguments.ts";
import { type ExitStatus, eachProgram, type Handlers, printJson, submit } from "./batch.ts";
import { checkCells } from "./cells.ts";
import { diffOf } from "./diff.ts";
import { realPath } from "./disk.ts";
import { type Pending, readInput } from "./inputs.ts";
import { SarifLog } from "./sarif.ts";
import { harmless, harmlessLines, painterFor } from "./terminal.ts";
import { findingText, graphsText, notesText, verdictText } from "./text.ts";
import { writeAll } from "./writing.ts";

const out = (text: string): void => void process.stdout.write(text);
const err = (text: string): void => void process.stderr.write(text);
const paintOut = painterFor(process.stdout);
const paintErr = painterFor(process.stderr);

const wasCutShort = ({ ending }: Report): boolean => ending === "limit" || ending === "stopped";
const isUnreadable = ({ error }: Report): boolean => isSyntaxError(error?.type);

function runStatus(report: Report): ExitStatus {
  if (wasCutShort(report)) return 2;
  return report.error || report.exitCode !== 0 ? 1 : 0;
}

/** What to do about an error, where graphloop knows. */
function hintFor(error: ProgramError): string {
  const { repair, setting } = error;
  if (repair) return `Likely repair: ${repair.title}. The playground makes it in one click.\n`;
  return setting ? `If the program needs more, raise --${LIMIT_FLAGS[setting]}.\n` : "";
}

/** How the run ended, unless it simply finished. */
function endingText({ error, ending }: Report): string {
  if (!error) return ending === "stopped" ? "Stopped.\n" : "";
  const frames = error.frames.map((frame) => ({ ...frame, file: harmless(frame.file) }));
  return `${harmlessLines(traceback({ ...error, frames }))}\n${hintFor(error)}`;
}

export async function runCommand({ paths, flags, options }: Invocation): Promise<ExitStatus> {
  const input = readInput(paths[0] ?? "-");
  const show = (text: string) => out(process.stdout.isTTY ? harmlessLines(text) : text);
  const report = await submit(run, input, options, flags.json ? undefined : show);
  if (flags.json) {
    printJson(report);
  } else {
    err(harmlessLines(report.stderr) + endingText(report));
    const sections = [
      notesText(report, paintErr),
      graphsText(report, input.source, paintErr),
      ...report.findings.map((finding) => findingText(finding, paintErr)),
    ];
    for (const section of sections.filter(Boolean)) err(`\n${section}`);
  }
  return runStatus(report);
}

function howToFix(reports: Report[]): string {
  const fixable = reports.filter((report) =>
    warningsOf(report).some(({ fixes }) => fixes.some(({ status }) => status !== "failed")),
  );
  if (fixable.length === 0) return "";
  return fixable.every(({ basis }) => basis === "sketch")
    ? " `graphloop fix --unsafe` shows the fixes, which a sketch cannot verify."
    : " `graphloop fix` verifies and shows the fixes.";
}

function checkSummary(reports: Report[]): string {
  const warnings = reports.flatMap(warningsOf);
  const doubtful = reports.filter((report) => report.inconclusive).length;
  const parts = [`${plural(warnings.length, "problem")} in ${plural(reports.length, "file")}`];
  if (doubtful > 0) parts.push(`${doubtful} inconclusive`);
  return `${parts.join(", ")}.${howToFix(reports)}\n`;
}

function failureOf({ error }: Report): string {
  if (!error) return "Stopped.";
  const at = error.frames.at(-1);
  return `${at ? `${placeOf(at)}: ` : ""}${error.type}: ${error.message}`;
}

export async function checkCommand(invocation: Invocation): Promise<ExitStatus> {
  const { flags } = invocation;
  if (flags.json && flags.format)
    throw new CliError("UsageError", "give --json or --format, not both");
  const format = flags.json ? "json" : choice(flags, "format", ["text", "github", "sarif"]);
  const extra = { verify: flags.verify, maxNodes: wholeNumber(flags, "max-nodes") };
  const isText = format === undefined || format === "text";
  const reports: Report[] = [];
  const sarif = format === "sarif" ? new SarifLog() : undefined;
  const handle: Handlers["handle"] = async (input, options) => {
    const { notebook } = input;
    const call = notebook ? (_: string, given: CheckOptions) => checkCells(notebook, given) : check;
    const report = await submit(call, input, { ...options, ...extra });
    const isIncomplete = wasCutShort(report) || isUnreadable(report);
    reports.push(report);
    sarif?.add(report, notebook);
    if (isIncomplete) sarif?.addFailure(report.file, failureOf(report));
    if (format === "github") out(githubText(report));
    if (isText) {
      for (const finding of report.findings) out(`${findingText(finding, paintOut)}\n`);
      if (report.inconclusive)
        out(`${harmless(`${report.file}: inconclusive: ${report.inconclusive}`)}\n`);
      err(endingText(report) + notesText(report, paintErr));
    }
    if (isIncomplete) return [report, 2];
    return [report, warningsOf(report).length > 0 ? 1 : 0];
  };
  const onFailure = sarif?.addFailure.bind(sarif);
  const status = await eachProgram(invocation, { handle, onFailure });
  if (sarif) out(sarif.text(await rules(), version));
  if (isText && reports.length > 0) err(checkSummary(reports));
  return status;
}

function fixSummary(report: FixReport, verb: string): string {
  const applied = report.applied.map((fix) => {
    const what = harmless(`${placeOf(fix)}: ${fix.title}`);
    const notes = fix.notes.map((note) => `  ${harmless(note)}\n`).join("");
    return `${paintErr("green", verb)} ${what} (${verdictText(fix)})\n${notes}`;
  });
  const left = warningsOf(report).map(
    (finding) => `${paintErr("yellow", "left")} ${findingText(finding, paintErr)}`,
  );
  const idle = report.inconclusive ? `inconclusive: ${report.inconclusive}` : "nothing to fix";
  const summary = [...applied, ...left].join("") || `${harmless(`${report.file}: ${idle}`)}\n`;
  return summary + endingText(report);
}

export async function fixCommand(invocation: Invocation): Promise<ExitStatus> {
  const { write, unsafe, json } = invocation.flags;
  if (write && invocation.paths.includes("-")) {
    throw new CliError("UsageError", "--write needs a file, not standard input");
  }
  // Programs may share a module, and a patch must change it only once.
  const pending: Pending = new Map();
  const handle: Handlers["handle"] = async (input, options) => {
    const report = await submit((text, given) => fix(text, { ...given, unsafe }), input, options);
    if (write) {
      await writeAll(input.changes(report));
    } else if (!json) {
      for (const change of input.changes(report)) {
        const { before } = pending.get(change.real) ?? change;
        pending.set(change.real, { ...change, before });
      }
    }
    if (!json) err(fixSummary(report, write ? "fixed" : "fix"));
    return [report, wasCutShort(report) || isUnreadable(report) ? 2 : 0];
  };
  const status = await eachProgram(invocation, { handle, pending });
  for (const change of pending.values()) process.stdout.write(diffOf(change, paintOut));
  return status;
}

export async function exportCommand({ paths, flags, options }: Invocation): Promise<ExitStatus> {
  const { output } = flags;
  const format = output?.match(/\.(pb|pbtxt|svg)$/)?.[1] as ExportOptions["format"];
  if (!output || !format)
    throw new CliError("UsageError", "export needs -o OUT.pb, OUT.pbtxt or OUT.svg");
  const chosen = { format, graph: wholeNumber(flags, "graph") };
  const { graphDef, svg, ...report } = await submit(
    (source, given) => exportGraph(source, { ...given, ...chosen }),
    readInput(paths[0] ?? "-"),
    options,
  );
  const bytes = svg === undefined ? graphDef : Buffer.from(svg);
  if (bytes) await writeAll([{ file: output, real: realPath(output), after: bytes }]);
  if (flags.json) {
    printJson(report);
  } else {
    err(endingText(report));
    const graphs = report.graphs.slice(chosen.graph ?? -1).slice(0, 1);
    const nodes = plural(totalNodes({ ...report, graphs }), "node");
    if (bytes) err(`Wrote ${harmless(output)}: ${nodes}, ${formatBytes(bytes.length)}.\n`);
  }
  return bytes || report.ending === "failed" ? runStatus(report) : 2;
}
