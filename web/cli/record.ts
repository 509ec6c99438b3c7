// `record`: runs a command with the probe, and ends as the command did.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { constants } from "node:os";
import { type Command, FORMAT_VERSION } from "../record/parts.ts";
import { CliError, type Invocation } from "./arguments.ts";
import { attempt, realPath, reasonOf } from "./disk.ts";
import { withProbe } from "./probed.ts";
import { partsBeside } from "./record-files.ts";
import { err, harmless } from "./terminal.ts";
import { writeAll } from "./writing.ts";

/** The probe ends a job at its next call of TensorFlow. These are for one that makes none. */
const SECONDS_TO_TERMINATE = 2;
const SECONDS_TO_KILL = 12;
/** A timer cannot be set for longer than 24 days. */
const LONGEST_SECONDS = 2_000_000;

/** A terminal sends its signals to the job as well, which must not hear them twice. */
function relaySignals(job: ChildProcess): () => void {
  const hasTerminal = attempt(() => fs.closeSync(fs.openSync("/dev/tty", "r")) ?? true) ?? false;
  const isFromTerminal = (signal: string) =>
    (signal === "SIGINT" || signal === "SIGQUIT") && (hasTerminal || process.platform === "win32");
  const relay = (signal: NodeJS.Signals) => void (isFromTerminal(signal) || job.kill(signal));
  const signals = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"] as const;
  const known = signals.filter((signal) => signal in constants.signals);
  for (const signal of known) process.on(signal, relay);
  return () => {
    for (const signal of known) process.off(signal, relay);
  };
}

async function runJob(
  [program = "", ...args]: string[],
  env: NodeJS.ProcessEnv,
  seconds: number | undefined,
  onStart: () => void,
): Promise<Command> {
  const job = spawn(program, args, { env, stdio: "inherit" });
  if (job.pid !== undefined) onStart();
  const stopRelaying = relaySignals(job);
  const after = (more: number, signal: NodeJS.Signals) =>
    seconds && setTimeout(() => job.kill(signal), 1000 * (seconds + more));
  const timers = [after(SECONDS_TO_TERMINATE, "SIGTERM"), after(SECONDS_TO_KILL, "SIGKILL")];
  try {
    const [status, signal]: [number, NodeJS.Signals | null] = (await once(job, "exit")) as never;
    if (Date.now() / 1000 >= Number(env.GRAPHLOOP_STOP_AT))
      return { status: 0, stoppedAfter: seconds };
    return signal ? { status: 128 + constants.signals[signal], signal } : { status };
  } catch (failure) {
    const isMissing = (failure as NodeJS.ErrnoException).code === "ENOENT";
    throw new CliError(
      "InputError",
      `cannot run ${program}: ${isMissing ? "no such command" : (failure as Error).message}`,
    );
  } finally {
    for (const timer of timers) clearTimeout(timer);
    stopRelaying();
  }
}

function secondsOf(text: string | undefined): number | undefined {
  if (text === undefined || (+text > 0 && +text <= LONGEST_SECONDS))
    return text ? +text : undefined;
  throw new CliError("UsageError", `--stop-after takes a number of seconds above 0, not "${text}"`);
}

/** Returns the parts that an earlier job left. */
function prepare(path: string): string[] {
  try {
    fs.appendFileSync(path, "");
    return partsBeside(path, true);
  } catch (failure) {
    throw new CliError("OutputError", `cannot write ${path}: ${reasonOf(failure)}`);
  }
}

/** Returns how many parts there were. */
async function joinParts(path: string, command: Command): Promise<number> {
  const parts = partsBeside(path);
  const last = `${JSON.stringify({ graphloop: FORMAT_VERSION, command })}\n`;
  const after = Buffer.concat([...parts.map((part) => fs.readFileSync(part)), Buffer.from(last)]);
  await writeAll([{ file: path, real: realPath(path), after }]);
  for (const part of partsBeside(path, true)) fs.rmSync(part, { force: true });
  return parts.length;
}

export async function recordCommand({ flags, options }: Invocation): Promise<number> {
  const { output: path = "run.graphloop", include } = flags;
  const command = options.args ?? [];
  if (command.length === 0)
    throw new CliError("UsageError", "record needs a command, such as -- python train.py");
  if (!/\.graphloop$/i.test(path))
    throw new CliError("UsageError", `a record's name ends in .graphloop, and ${path} does not`);
  const seconds = secondsOf(flags["stop-after"]);
  const stopAt = seconds && Date.now() / 1000 + seconds;
  const stale = prepare(path);
  // An earlier record goes only once the command has started, and must not pass for this one.
  const clear = () => {
    fs.truncateSync(path);
    for (const part of stale) fs.rmSync(part, { force: true });
  };
  const ended = await withProbe({ record: path, folder: ".", include, stopAt }, (environment) =>
    runJob(command, environment, seconds, clear),
  );
  const parts = await joinParts(path, ended);
  // What a pipe or a log gets is the job's own, unless the record is of no use.
  if (parts === 0) err("graphloop: nothing was recorded, since no process imported TensorFlow.\n");
  else if (process.stderr.isTTY) err(`Recorded. Next: graphloop check ${harmless(path)}\n`);
  if (ended.signal) process.kill(process.pid, ended.signal);
  return ended.status;
}
