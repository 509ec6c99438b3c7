// `check`. Findings go to standard output, and all that is said about them to standard error.
import { resolve } from "node:path";
import { version } from "../../package.json";
import { type Report, rules } from "../engine/index.ts";
import { isSyntaxError, placeOf, warningsOf } from "../engine/summary.ts";
import { githubText } from "./annotations.ts";
import { CliError, type Flags, formatOf, type Invocation, wholeNumber } from "./arguments.ts";
import { Baseline } from "./baseline.ts";
import { complain, type ExitStatus, failureReport, printJson } from "./batch.ts";
import { attempt, realPath } from "./disk.ts";
import type { Examined } from "./examine.ts";
import { examineAll } from "./lanes.ts";
import { Projects } from "./project.ts";
import { SarifLog } from "./sarif.ts";
import { gapText, summaryText } from "./summary.ts";
import { isAboutOneFile, isExcluded, targetsOf } from "./targets.ts";
import { err, harmless, out, paintErr, paintOut } from "./terminal.ts";
import { endingText, findingText, hintFor, notesText } from "./text.ts";
import { isInconclusive, type Reach, reachOf, reportOnce } from "./together.ts";

/** Why a program was not checked to its end. One that was only slow has had its rest sketched. */
function shortfallOf({ report, failure }: Examined): string | undefined {
  if (!report) return failure?.message;
  const { ending, error, file, inconclusive } = report;
  if (report.recorded) return error?.message;
  if (ending === "stopped") return `${file}: stopped`;
  if (!error || (ending !== "limit" && !isSyntaxError(error.type))) return undefined;
  if (error.limit === "time" && !inconclusive) return undefined;
  const at = error.frames.at(-1);
  return `${at ? placeOf(at) : file}: ${error.type}: ${error.message}`;
}

const wasInterrupted = ({ ending, recorded }: Report): boolean => ending === "stopped" && !recorded;

/** A finding whose line and loop are in excluded modules is not the business of what imports them. */
function dropExcluded({ target, report }: Examined): void {
  const isOurs = (file: string) =>
    file === report?.file || !isExcluded(target.layout.settings, realPath(resolve(file)));
  if (!report) return;
  report.findings = report.findings.filter(({ locations }) =>
    [locations[0], locations.at(-1)].some((at) => !at || isOurs(at.file)),
  );
}

/** Where a whole project is checked, the modules that a script only drives answer for themselves. */
function dropIdleInconclusive(examined: Examined, checked: Set<string>): void {
  const { target, report } = examined;
  if (!report?.coverage || shortfallOf(examined) || !checked.has(target.layout.root)) return;
  const { run, sketched, notReached } = report.coverage;
  if (run + sketched + notReached === 0) report.inconclusive = undefined;
}

function printText(all: Examined[], reach: Reach, flags: Flags, isOneFile: boolean): void {
  for (const examined of all) {
    const { report } = examined;
    const shortfall = shortfallOf(examined);
    if (!report) continue;
    for (const finding of flags.quiet ? warningsOf(report) : report.findings)
      out(`${findingText(finding, paintOut)}\n`);
    const tellsInconclusive = flags.strict || flags.verbose || (isOneFile && !flags.quiet);
    if (tellsInconclusive && isInconclusive(report, reach))
      out(`${harmless(`${report.file}: inconclusive: ${report.inconclusive}`)}\n`);
    if (report.recorded && !flags.quiet && !flags.verbose) err(notesText(report, paintErr));
    if (flags.verbose) {
      const told = endingText(report) + notesText(report, paintErr);
      if (told) err(`${isOneFile ? "" : `${paintErr("bold", harmless(report.file))}\n`}${told}`);
    } else if (shortfall) {
      complain(shortfall);
      if (report.error) err(hintFor(report.error));
    }
  }
  if (!flags.strict && !flags.verbose) return;
  for (const gap of reach.gaps) if (!gap.sketched) out(`${harmless(gapText(gap))}\n`);
}

async function sarifText(all: Examined[], reach: Reach): Promise<string> {
  const log = new SarifLog();
  const projects = new Projects();
  for (const examined of all) {
    const { target, report } = examined;
    const hasCells = report?.findings.some(({ locations }) => locations.some((at) => at.cell));
    if (report)
      log.add(report, hasCells ? attempt(() => projects.open(target).notebook) : undefined);
    const shortfall = shortfallOf(examined);
    if (shortfall) log.addFailure(report?.file ?? target.path, shortfall);
  }
  for (const gap of reach.gaps) if (!gap.sketched) log.addNote(gap.file, gapText(gap));
  return log.text(await rules(), version);
}

function jsonOf(all: Examined[], reach: Reach, isOneFile: boolean): object {
  const files = all.flatMap(
    ({ target, report, failure }) => report ?? (failure ? failureReport(failure, target.path) : []),
  );
  return (isOneFile && files[0]) || { files, coverage: reach };
}

export async function checkCommand(invocation: Invocation): Promise<ExitStatus> {
  const { flags, paths } = invocation;
  const format = formatOf(flags);
  if (flags.quiet && flags.verbose)
    throw new CliError("UsageError", "give --quiet or --verbose, not both");
  const extra = { verify: flags.verify, maxNodes: wholeNumber(flags, "max-nodes") };
  const targets = await targetsOf({ ...invocation, options: { ...invocation.options, ...extra } });
  const updates = flags["update-baseline"] ?? false;
  const baselinePath = flags.baseline ?? targets[0]?.layout.settings.baseline;
  if (updates && !baselinePath)
    throw new CliError("UsageError", "--update-baseline needs --baseline FILE");
  const baseline = baselinePath ? new Baseline(baselinePath, updates) : undefined;

  const all = await examineAll(targets);
  const named = new Set(paths.map(realPath));
  for (const examined of all) {
    dropExcluded(examined);
    dropIdleInconclusive(examined, named);
  }
  const reports = all.flatMap(({ report }) => report ?? []);
  const wasStopped = all.length < targets.length || reports.some(wasInterrupted);
  reportOnce(reports);
  if (updates && !wasStopped) await baseline?.update(reports);
  const inBaseline = baseline?.hideIn(reports) ?? 0;
  const reach = reachOf(reports);
  const failures = all.flatMap(({ failure }) => failure ?? []);

  for (const { message } of failures) complain(message);
  const isOneFile = isAboutOneFile(paths);
  if (format === "json") printJson(jsonOf(all, reach, isOneFile));
  else if (format === "sarif") out(await sarifText(all, reach));
  else if (format === "github") out(githubText(reports, reach, flags.strict ?? false));
  else printText(all, reach, flags, isOneFile);
  if (format === "github" || format === "sarif") {
    for (const each of all) if (each.report && shortfallOf(each)) complain(`${shortfallOf(each)}`);
  }
  if (format !== "json" && !flags.quiet && !(isOneFile && failures.length > 0)) {
    const failed = failures.length + targets.length - all.length;
    err(summaryText(reports, reach, { inBaseline, failed }));
  }

  if (wasStopped || all.some(shortfallOf)) return 2;
  const isInconclusiveHere = (report: Report) => isInconclusive(report, reach);
  if (flags.strict && (reach.notReached > 0 || reports.some(isInconclusiveHere))) return 1;
  return reports.some((report) => warningsOf(report).length > 0) ? 1 : 0;
}
