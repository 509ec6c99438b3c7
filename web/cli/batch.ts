// Calling the engine for a command, and saying what went wrong with that.
import type { CheckOptions, Progress, Report } from "../engine/index.ts";
import { locateCells } from "../engine/notebook.ts";
import { PackError } from "../engine/python.ts";
import { CliError } from "./arguments.ts";
import type { Input } from "./project.ts";
import { harmless, harmlessJson, ProgressLine, paintErr } from "./terminal.ts";

export type ExitStatus = 0 | 1 | 2;

/** Why there is no report. */
export interface Failure {
  type: CliError["name"] | "InternalError" | "PackError";
  message: string;
}

export function failureOf(thrown: unknown): Failure {
  if (thrown instanceof CliError || thrown instanceof PackError)
    return { type: thrown.name, message: thrown.message };
  return { type: "InternalError", message: `a fault in graphloop: ${thrown}` };
}

/** What stands in for a report in JSON. */
export function failureReport({ type, message }: Failure, file?: string): object {
  const causes: Record<string, string> = {
    InternalError: "unsupported",
    PackError: "unsupported",
    LimitError: "limit",
  };
  const error = { type, cause: causes[type] ?? "missing-input", message, lines: [], frames: [] };
  return { schema: 1, file, stdout: "", error, graphs: [], library: [], findings: [] };
}

export function complain(message: string): void {
  process.stderr.write(`${paintErr("red", "error:")} ${harmless(message)}\n`);
}

export function printJson(value: object): void {
  process.stdout.write(`${harmlessJson(value)}\n`);
}

type Call<R extends Report> = (source: string, options: CheckOptions) => Promise<R>;

/** Calls the engine on one input, in its project. */
export async function callOn<R extends Report>(
  call: Call<R>,
  { file, folder, source, shared, notebook }: Input,
  options: CheckOptions,
): Promise<R> {
  const placed = { ...options, file, folder, shared };
  const report = await call(source, placed);
  if (notebook) locateCells(report, source);
  return options.signal?.aborted ? { ...report, ending: "stopped" } : report;
}

/** Does some work with a progress line, and has Ctrl-C ask it to stop. */
export async function watched<T>(
  work: (signal: AbortSignal, line: ProgressLine) => Promise<T>,
): Promise<T> {
  const line = new ProgressLine();
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  process.once("SIGINT", stop);
  try {
    return await work(stopper.signal, line);
  } finally {
    process.off("SIGINT", stop);
    line.clear();
  }
}

/** `callOn`, with a progress line and Ctrl-C. */
export function submit<R extends Report>(
  call: Call<R>,
  input: Input,
  options: CheckOptions,
  onOutput?: (text: string) => void,
): Promise<R> {
  return watched((signal, line) => {
    let midLine = false;
    const onProgress = (progress: Progress): void => {
      if (onOutput && progress.stdout) {
        line.clear();
        onOutput(progress.stdout);
        midLine = !progress.stdout.endsWith("\n");
      }
      if (!midLine) line.update(input.file, progress);
    };
    return callOn(call, input, { ...options, signal, onProgress });
  });
}
