// `inspect`: what is large and what repeats in a graph that TensorFlow saved.
import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { rules } from "../engine/index.ts";
import { graphsAmong } from "../engine/saved/files.ts";
import { inspect, type SavedFile } from "../engine/saved/inspect.ts";
import type { SavedFinding, SavedReport } from "../engine/saved/report.ts";
import { fileText, growthText, sizeText, type Table, tablesOf } from "../engine/saved/wording.ts";
import { warningsOf } from "../engine/summary.ts";
import { formatBytes, plural } from "../engine/units.ts";
import { githubText } from "./annotations.ts";
import { CliError, type Flags, formatOf, type Invocation } from "./arguments.ts";
import { complain, type ExitStatus, printJson, watched } from "./batch.ts";
import { reasonOf } from "./disk.ts";
import { SarifLog } from "./sarif.ts";
import { err, harmless, out, paintErr, paintOut } from "./terminal.ts";
import { findingText, notesText } from "./text.ts";
import { reachOf } from "./together.ts";

const ROWS_SHOWN = 5;

function unreadable(path: string, failure: unknown): CliError {
  return new CliError("InputError", `cannot read ${path}: ${reasonOf(failure)}`);
}

/** A folder stands for the graphs in it, and a checkpoint's prefix for its .meta file. */
function filesAt(path: string): string[] {
  if (path === "-") return [path];
  if (!existsSync(path) && existsSync(`${path}.meta`)) return [`${path}.meta`];
  let found: { path: string }[];
  try {
    if (!statSync(path).isDirectory()) return [path];
    const listed = readdirSync(path).flatMap((name) => {
      const stats = statSync(join(path, name), { throwIfNoEntry: false });
      return stats?.isFile() ? { path: join(path, name), size: stats.size } : [];
    });
    found = graphsAmong(listed);
  } catch (failure) {
    throw unreadable(path, failure);
  }
  if (found.length > 0) return found.map((file) => file.path);
  throw new CliError("InputError", `${path} has no .pb, .pbtxt, .meta or event file in it`);
}

async function* contentsOf(path: string): AsyncIterable<Uint8Array> {
  try {
    yield* path === "-" ? process.stdin : createReadStream(path, { highWaterMark: 2 ** 20 });
  } catch (failure) {
    throw unreadable(path, failure);
  }
}

function stepsOf({ steps }: Flags, files: number): [number, number] | undefined {
  if (steps === undefined) return undefined;
  const [earlier = 0, later = 0] =
    steps
      .match(/^(\d{1,15}),(\d{1,15})$/)
      ?.slice(1)
      .map(Number) ?? [];
  if (files === 2 && earlier < later) return [earlier, later];
  throw new CliError("UsageError", "--steps takes the steps of two files, such as 1000,15000");
}

function tableText({ title, rows }: Table, most: number): string {
  const lines = rows.slice(0, most).map(({ label, remark, nodes, bytes }) => {
    const count = nodes === undefined ? "" : plural(nodes, "node");
    const aside = remark ? paintOut("dim", `  ${harmless(remark)}`) : "";
    return `${formatBytes(bytes).padStart(9)}${count.padStart(18)}  ${harmless(label)}${aside}\n`;
  });
  return `${paintOut("bold", title)}\n${lines.join("")}`;
}

function savedFindingText(finding: SavedFinding, file: string): string {
  const code = finding.usualCause.replace(/^/gm, "    ");
  const cause = `  ${paintOut("bold", "usually from:")}\n${code}\n`;
  return `${paintOut("bold", `${harmless(file)}: `)}${findingText(finding, paintOut)}${cause}`;
}

function sectionsOf(report: SavedReport, { quiet, verbose }: Flags): string[] {
  const { file, findings, saved, inconclusive } = report;
  const shown = findings.filter(({ severity }) => !quiet || severity !== "info");
  const found = shown.map((finding) => savedFindingText(finding, file));
  if (quiet || report.graphs.length === 0) return found;
  const growth = saved.growth ? growthText(saved.growth) : [];
  if (saved.growth && saved.growth.nodes > 0 && !saved.growth.steps)
    growth.push("For a forecast, give the files' steps: --steps EARLIER,LATER.");
  const opening = [`${file}: ${fileText(report)}`, sizeText(report), ...growth];
  return [
    opening.map((line, i) => `${i ? harmless(line) : paintOut("bold", harmless(line))}\n`).join(""),
    ...tablesOf(report).map((table) => tableText(table, verbose ? Infinity : ROWS_SHOWN)),
    ...found,
    ...(inconclusive ? [`${harmless(`${file}: inconclusive: ${inconclusive}`)}\n`] : []),
  ];
}

async function sarifText(report: SavedReport): Promise<string> {
  const log = new SarifLog();
  log.add(report, undefined);
  if (report.error) log.addFailure(report.file, report.error.message);
  return log.text(await rules(), version);
}

export async function inspectCommand({ flags, paths }: Invocation): Promise<ExitStatus> {
  if (paths.length > 2) throw new CliError("UsageError", "inspect takes one file, or two");
  const format = formatOf(flags);
  const files = paths
    .flatMap((path) => filesAt(path).slice(paths.length > 1 ? -1 : 0))
    .map((path) => ({ name: path === "-" ? "<stdin>" : path, contents: contentsOf(path) }));
  const [file, later] = files as [SavedFile, SavedFile?];
  const steps = stepsOf(flags, files.length);
  const started = performance.now();
  const report = await watched((signal, line) =>
    inspect(file, {
      later,
      steps,
      signal,
      onProgress: ({ file, bytes, nodes }) => {
        const seconds = (performance.now() - started) / 1000;
        line.update(file, { phase: "analysing", nodes, graphBytes: bytes, seconds });
      },
    }),
  );

  if (format === "json") printJson(report);
  else if (format === "sarif") out(await sarifText(report));
  else if (format === "github") out(githubText([report], reachOf([]), flags.strict ?? false));
  else out(sectionsOf(report, flags).join("\n"));
  const problems = warningsOf(report).length;
  if (format !== "json") {
    if (report.error) complain(report.error.message);
    if (report.ending === "stopped") err("Stopped.\n");
    if (!flags.quiet) err(notesText(report, paintErr));
    if (!flags.quiet && report.ending === "finished")
      err(`\n${plural(problems, "problem")} in ${harmless(report.file)}.\n`);
  }
  if (report.ending !== "finished") return 2;
  return problems > 0 || (flags.strict && report.inconclusive) ? 1 : 0;
}
