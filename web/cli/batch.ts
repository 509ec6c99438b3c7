// Taking the engine through the files that a command names. One bad file does not stop the rest.
import type { CheckOptions, Report } from "../engine/index.ts";
import { locateCells } from "../engine/notebook.ts";
import { CliError, type Invocation } from "./arguments.ts";
import { isFolder, programsIn } from "./disk.ts";
import { type Input, type Pending, readInput } from "./inputs.ts";
import { harmless, harmlessJson, ProgressLine, painterFor } from "./terminal.ts";

export type ExitStatus = 0 | 1 | 2;

/** What stands in for a report in JSON when there could be none. */
export function failureReport(failure: unknown, file?: string): object {
  const { name, message } = failure instanceof Error ? failure : new Error(String(failure));
  const type = failure instanceof CliError ? name : "InternalError";
  const causes: Record<string, string> = { InternalError: "unsupported", LimitError: "limit" };
  const cause = causes[type] ?? "missing-input";
  const error = { type, cause, message, lines: [], frames: [] };
  return { schema: 1, file, stdout: "", error, graphs: [], findings: [] };
}

function describe(failure: unknown): string {
  return failure instanceof CliError ? failure.message : `a fault in graphloop: ${failure}`;
}

export function complain(failure: unknown): void {
  const label = painterFor(process.stderr)("red", "error:");
  process.stderr.write(`${label} ${harmless(describe(failure))}\n`);
}

export function printJson(value: object): void {
  process.stdout.write(`${harmlessJson(value)}\n`);
}

/** Calls the engine on one input with a progress line, and has Ctrl-C stop it with a report. */
export async function submit<R extends Report>(
  call: (source: string, options: CheckOptions) => Promise<R>,
  { file, source, files, notebook }: Input,
  options: CheckOptions,
  onOutput?: (text: string) => void,
): Promise<R> {
  const line = new ProgressLine();
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  let midLine = false;
  process.once("SIGINT", stop);
  try {
    const report = await call(source, {
      ...options,
      file,
      files,
      signal: stopper.signal,
      onProgress(progress) {
        if (onOutput && progress.stdout) {
          line.clear();
          onOutput(progress.stdout);
          midLine = !progress.stdout.endsWith("\n");
        }
        if (!midLine) line.update(file, progress);
      },
    });
    if (notebook) locateCells(report, source);
    return stopper.signal.aborted ? { ...report, ending: "stopped" } : report;
  } finally {
    process.off("SIGINT", stop);
    line.clear();
  }
}

function sourcesOf(paths: string[]): string[] {
  return paths.flatMap((path) => {
    try {
      return readInput(path).source;
    } catch {
      return []; // It is reported when its own turn comes.
    }
  });
}

export interface Handlers {
  handle(input: Input, options: CheckOptions): Promise<[Report, ExitStatus]>;
  /** Hears of a program that has no report. */
  onFailure?(path: string, message: string): void;
  pending?: Pending;
}

/** Runs `handle` on each program, prints the JSON if asked, and gives the worst exit status. */
export async function eachProgram(
  { paths, flags, options }: Invocation,
  { handle, onFailure, pending }: Handlers,
): Promise<ExitStatus> {
  const programs = paths.flatMap((path): { path: string; project?: string[] }[] => {
    if (!isFolder(path)) return [{ path }];
    const found = programsIn(path);
    if (found.length === 0) throw new CliError("InputError", `no .py or .ipynb file under ${path}`);
    const project = sourcesOf(found);
    return found.map((program) => ({ path: program, project }));
  });
  const results: object[] = [];
  let worst: ExitStatus = 0;
  for (const { path, project } of programs) {
    try {
      const [report, status] = await handle(readInput(path, pending), { ...options, project });
      results.push(report);
      if (status > worst) worst = status;
      if (report.ending === "stopped") break;
    } catch (failure) {
      complain(failure);
      onFailure?.(path, describe(failure));
      results.push(failureReport(failure, path));
      worst = 2;
    }
  }
  const single = paths.length === 1 && !paths.some(isFolder) ? results[0] : undefined;
  if (flags.json) printJson(single ?? { files: results });
  return worst;
}
