// `fix`. The diff goes to standard output, and all that is said about it to standard error.
import type { FixReport } from "../engine/index.ts";
import { isSyntaxError, placeOf, warningsOf, wasCutShort } from "../engine/summary.ts";
import { isRecordPath } from "../record/parts.ts";
import { CliError, type Invocation } from "./arguments.ts";
import { complain, type ExitStatus, failureOf, failureReport, printJson } from "./batch.ts";
import { diffOf } from "./diff.ts";
import { type Fixed, fixOnTheEngine } from "./fixed.ts";
import { Projects } from "./project.ts";
import { isAboutOneFile, type Target, targetsOf } from "./targets.ts";
import { err, harmless, paintErr, paintOut } from "./terminal.ts";
import { endingText, findingText, verdictText } from "./text.ts";
import { type Change, writeAll } from "./writing.ts";

/** A recorded job may have been stopped on purpose. */
const isIncomplete = ({ report, wasInterrupted }: Fixed): boolean =>
  wasInterrupted ?? (wasCutShort(report) || isSyntaxError(report.error?.type));

async function fixOne(
  invocation: Invocation,
  target: Target,
  projects: Projects,
): Promise<Fixed | undefined> {
  const { python, unsafe } = invocation.flags;
  if (python !== undefined)
    return (await import("./real/fixer.ts")).fixOnTensorFlow(invocation, target, projects);
  if (isRecordPath(target.path))
    return (await import("./fix-record.ts")).fixFromRecord(invocation, target, projects);
  const input = await projects.openIfNeeded(target);
  return input && fixOnTheEngine(input, { ...target.options, unsafe });
}

/** `told` has the unfixed findings that were already reported for another program. */
function summaryOf(report: FixReport, verb: string, told: Set<string>): string {
  const applied = report.applied.map((fix) => {
    const what = harmless(`${placeOf(fix)}: ${fix.title}`);
    const notes = fix.notes.map((note) => `  ${harmless(note)}\n`).join("");
    return `${paintErr("green", verb)} ${what} (${verdictText(fix)})\n${notes}`;
  });
  const left = warningsOf(report).flatMap((finding) => {
    const key = `${finding.rule} ${finding.locations[0] ? placeOf(finding.locations[0]) : report.file}`;
    if (told.has(key)) return [];
    told.add(key);
    return `${paintErr("yellow", "left")} ${findingText(finding, paintErr)}`;
  });
  const idle = report.inconclusive ? `inconclusive: ${report.inconclusive}` : "nothing to fix";
  const isIdle = applied.length + warningsOf(report).length === 0;
  return isIdle ? `${harmless(`${report.file}: ${idle}`)}\n` : [...applied, ...left].join("");
}

export async function fixCommand(invocation: Invocation): Promise<ExitStatus> {
  const { write, json, python } = invocation.flags;
  if (write && invocation.paths.includes("-")) {
    throw new CliError("UsageError", "--write needs a file, not standard input");
  }
  const isOneFile = isAboutOneFile(invocation.paths);
  const isRunnable = (path = "") => /\.py$/i.test(path) || isRecordPath(path);
  if (python !== undefined && !(python && isOneFile && isRunnable(invocation.paths[0])))
    throw new CliError(
      "UsageError",
      "--python takes a Python's path, and fixes one script or record",
    );
  const projects = new Projects();
  // Programs may share a module, and a patch must change it only once.
  const unwritten = new Map<string, Required<Change>>();
  const told = new Set<string>();
  const files: object[] = [];
  let status: ExitStatus = 0;
  for (const target of await targetsOf(invocation)) {
    try {
      const fixed = await fixOne(invocation, target, projects);
      if (!fixed) continue;
      const { report, hints = [] } = fixed;
      const changes = write || !json ? fixed.changes() : [];
      if (write) await writeAll(changes);
      for (const change of write ? [] : changes) {
        const { before } = unwritten.get(change.real) ?? change;
        unwritten.set(change.real, { ...change, before });
      }
      await projects.accept(changes);
      files.push(report);
      if (!json) err(summaryOf(report, write ? "fixed" : "fix", told));
      if (!json)
        err(hints.map((hint) => `${paintErr("cyan", "note:")} ${harmless(hint)}\n`).join(""));
      if (!json && (isIncomplete(fixed) || (isOneFile && !report.recorded)))
        err(endingText(report));
      if (isIncomplete(fixed)) status = 2;
      if (isIncomplete(fixed) && report.ending === "stopped") break;
    } catch (thrown) {
      const failure = failureOf(thrown);
      complain(failure.message);
      files.push(failureReport(failure, target.path));
      status = 2;
    }
  }
  if (json) printJson((isOneFile && files[0]) || { files });
  for (const change of unwritten.values()) process.stdout.write(diffOf(change, paintOut));
  return status;
}
