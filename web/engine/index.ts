// The JavaScript API. What the program does wrong is in the report; a promise is rejected only
// for a bad argument, a part of the engine that cannot be loaded, or a fault of the engine's own.
import type { CoreRequest } from "#core";
import { loadCore, type Outcome, runJob } from "./job.ts";
import type { CheckOptions, ExportOptions, FileSource, FixOptions, Options } from "./options.ts";
import type { ExportReport, FixReport, Report } from "./report.ts";
import { checkOptions } from "./validate.ts";

export { applyEdits } from "./edits.ts";
export type * from "./options.ts";
export type * from "./picture.ts";
export type * from "./report.ts";
export { totalNodes } from "./summary.ts";
export { formatBytes, formatCount, plural } from "./units.ts";

/** An exception must not pass through the engine, so the first is kept for `onFailure`. */
function guarded(files: FileSource, onFailure: (failure: unknown) => void): FileSource {
  const attempt = <T>(ask: () => T | undefined, name: string, holds: (answer: T) => boolean) => {
    try {
      const answer = ask() ?? undefined;
      if (answer === undefined || holds(answer)) return answer;
      throw new TypeError(`files.${name} or undefined, and at once.`);
    } catch (failure) {
      return void onFailure(failure);
    }
  };
  const isBytes = (file: unknown) => file instanceof Uint8Array || typeof file === "string";
  const isNames = (names: unknown) =>
    Array.isArray(names) && names.every((name) => typeof name === "string");
  return {
    read: (path) => attempt(() => files.read(path), "read must give a Uint8Array", isBytes),
    list: (path) => attempt(() => files.list(path), "list must give an array of names", isNames),
  };
}

async function submit<R extends Report>(request: CoreRequest): Promise<Outcome<R>> {
  if (request.source === undefined) throw new TypeError("source must be a string, not undefined.");
  checkOptions(request);
  const failures: unknown[] = [];
  const { files, source } = request;
  const outcome = await runJob<R>({
    ...request,
    // Half of a surrogate pair has no UTF-8, and its stand-in leaves every offset as it was.
    source: source.replace(/\p{Cs}/gu, "\uFFFD"),
    files:
      typeof files?.read === "function"
        ? guarded(files as FileSource, (failure) => failures.push(failure))
        : files,
  });
  if (failures.length > 0) throw failures[0];
  return outcome;
}

/** Runs a program, and reports its output, its graphs and what makes them grow. */
export async function run(source: string, options: Options = {}): Promise<Report> {
  return (await submit({ ...options, command: "run", source })).report;
}

/** Finds what makes the graphs grow, also in a program that cannot run here. */
export async function check(source: string, options: CheckOptions = {}): Promise<Report> {
  return (await submit({ ...options, command: "check", source })).report;
}

/** Applies the best verified fix for each finding, until none is left. */
export async function fix(source: string, options: FixOptions = {}): Promise<FixReport> {
  return (await submit<FixReport>({ ...options, command: "fix", source })).report;
}

/** Runs a program, and serialises or draws one of its graphs. */
export async function exportGraph(
  source: string,
  options: ExportOptions = {},
): Promise<ExportReport> {
  const { report, exported } = await submit({ ...options, command: "export", source });
  if (!exported) return report;
  if (options.format !== "svg") return { ...report, graphDef: exported };
  const [picture] = JSON.parse(new TextDecoder().decode(exported));
  return { ...report, svg: (await import("./svg.ts")).svgOf(picture) };
}

/** What the engine has allocated and not freed, in bytes, over all jobs and graphs. */
export async function engineBytes(): Promise<number> {
  return (await loadCore()).heapBytes();
}

export interface Rule {
  name: string;
  /** Such as "GL001". */
  code: string;
  summary: string;
  /** Its page of the manual, in Markdown. */
  page: string;
}

export async function rules(): Promise<Rule[]> {
  return JSON.parse((await loadCore()).rules());
}
