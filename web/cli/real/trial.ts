// Runs a job on real TensorFlow in a copy of its project, with the probe and the witness.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { constants, tmpdir } from "node:os";
import { basename, delimiter, join, resolve, sep } from "node:path";
import { type Command, RecordError, type Recording, readRecord } from "../../record/parts.ts";
import { CliError } from "../arguments.ts";
import { attempt, realPath, reasonOf } from "../disk.ts";
import { siteCustomize, withProbe } from "../probed.ts";
import { recordAt } from "../record-files.ts";
import { Copy, removeAll } from "./copy.ts";
import { type Results, readResults } from "./results.ts";

const WITNESS = import.meta.glob<string>("../../witness/*.py", {
  query: "?raw",
  import: "default",
  eager: true,
});
/** The probe ends a job at its next call of TensorFlow. This is for one that makes none. */
const SECONDS_TO_KILL = 5;
const LONGEST_SECONDS = 2_000_000;
const MOST_OUTPUT_BYTES = 16 << 20;
const MOST_FILE_BYTES = 1 << 20;
/** These hold the graph or its names, which a fix is meant to change. */
const TENSORFLOW_FILE = /checkpoint$|\.(meta|index|pb|pbtxt)$|\.data-|tfevents/;

/** Of TensorFlow's own log, but for a fatal one. */
const LOG_LINE = /^([IWE]\d{4} |[\d-]+ [\d:.]+: [IWE] |WARNING|INFO)/;

export interface Job {
  python: string;
  /** A script or `-m` and a module, and then the job's own. */
  args: string[];
  /** Real paths: the project, and where in it the job starts. */
  root: string;
  folder: string;
  /** For each run. */
  seconds: number;
}

export interface Manner {
  /** "unsteady" disturbs the clocks and the graph's size. "counted" draws in the order of running. */
  manner: "plain" | "unsteady" | "counted";
  keepsGraphsOpen: boolean;
}

export interface Trial {
  command: Command;
  seconds: number;
  stdout: string;
  /** The last that it said on standard error. */
  complaint: string;
  /** Unless no process got as far as TensorFlow. */
  recording?: Recording;
  results: Results;
  /** The name of each file that it wrote, and the contents of those that are text. */
  files: string[];
}

/** The bytes at the start of a file, or with `fromTheEnd` at its end. */
function excerpt(path: string, most: number, fromTheEnd = false): Buffer {
  const file = fs.openSync(path, "r");
  try {
    const { size } = fs.fstatSync(file);
    const bytes = Buffer.alloc(Math.min(size, most));
    fs.readSync(file, bytes, 0, bytes.length, fromTheEnd ? size - bytes.length : 0);
    return bytes;
  } finally {
    fs.closeSync(file);
  }
}

/** It leads a group of its own, which has all that it started. */
function killGroup(job: ChildProcess): void {
  if (job.pid === undefined) return;
  if (process.platform === "win32") job.kill("SIGKILL");
  else attempt(() => process.kill(-Number(job.pid), "SIGKILL"));
}

/** Where a job runs. It must be closed. */
export class Stage {
  readonly copy: Copy;
  readonly #home = realPath(fs.mkdtempSync(join(tmpdir(), "graphloop-")));
  readonly #scratch = join(this.#home, "run");
  /** The probe takes what is in a folder of this name for nobody's own code. */
  readonly #packages = join(this.#home, "site-packages");

  constructor(
    private readonly job: Job,
    private readonly signal: AbortSignal,
  ) {
    this.copy = new Copy(job.root, join(this.#home, "project"));
  }

  close(): void {
    removeAll(this.#home);
  }

  /** Throws the signal's reason if that ends it. */
  async run(edited: ReadonlyMap<string, Uint8Array>, manner: Manner): Promise<Trial> {
    this.signal.throwIfAborted();
    try {
      this.#prepare(edited);
    } catch (failure) {
      throw new CliError("OutputError", `cannot copy the project: ${reasonOf(failure)}`);
    }
    const record = join(this.#scratch, "run.graphloop");
    const began = Date.now() / 1000;
    const stopAt = began + Math.min(this.job.seconds, LONGEST_SECONDS);
    const folder = this.copy.pathOf(this.job.folder);
    const command = await withProbe({ record, folder, stopAt }, (probed) =>
      this.#start(folder, this.#environment(probed, manner), stopAt),
    );
    this.signal.throwIfAborted();
    const stderr = excerpt(join(this.#scratch, "stderr"), 4096, true).toString();
    const complaint =
      stderr.split("\n").findLast((line) => line.trim() && !LOG_LINE.test(line)) ?? "";
    return {
      command,
      seconds: Date.now() / 1000 - began,
      stdout: excerpt(join(this.#scratch, "stdout"), MOST_OUTPUT_BYTES).toString(),
      complaint: complaint.replaceAll(this.copy.top, this.job.root),
      recording: recordingAt(record, command),
      results: readResults(join(this.#scratch, "results")),
      files: this.copy.written().map((way) => this.#described(way)),
    };
  }

  #prepare(edited: ReadonlyMap<string, Uint8Array>): void {
    for (const folder of [this.#scratch, this.#packages]) removeAll(folder);
    const witness = join(this.#packages, "graphloop_witness");
    for (const folder of [join(this.#scratch, "results"), join(this.#scratch, "tmp"), witness])
      fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(join(this.#scratch, "run.graphloop"), "");
    for (const [path, text] of Object.entries(WITNESS))
      fs.writeFileSync(join(witness, basename(path)), text);
    fs.writeFileSync(join(this.#packages, "sitecustomize.py"), siteCustomize("graphloop_witness"));
    this.copy.reset(edited);
  }

  #environment(probed: NodeJS.ProcessEnv, manner: Manner): NodeJS.ProcessEnv {
    const [probe, ...others] = (probed.PYTHONPATH ?? "").split(delimiter);
    const places = { root: this.job.root, copy: this.copy.top, home: this.#home };
    const results = join(this.#scratch, "results");
    return {
      PYTHONHASHSEED: "0",
      ...probed,
      PYTHONPATH: [probe, this.#packages, ...others.map((one) => resolve(one))].join(delimiter),
      PYTHONDONTWRITEBYTECODE: "1",
      PYTHONUNBUFFERED: "1",
      PWD: this.copy.pathOf(this.job.folder),
      TMPDIR: join(this.#scratch, "tmp"),
      GRAPHLOOP_WITNESS: JSON.stringify({ ...places, ...manner, results }),
    };
  }

  /** An argument that names a place in the project, as `--out=/home/me/project/logs` does. */
  #inCopy(argument: string): string {
    const [, flag = "", path = ""] = argument.match(/^(-[^=]*=)?(.*)$/s) ?? [];
    const isInProject = `${path}${sep}`.startsWith(`${this.job.root}${sep}`);
    return isInProject ? flag + this.copy.top + path.slice(this.job.root.length) : argument;
  }

  async #start(cwd: string, env: NodeJS.ProcessEnv, stopAt: number): Promise<Command> {
    const { python, args, seconds } = this.job;
    const outputs = ["stdout", "stderr"].map((name) => fs.openSync(join(this.#scratch, name), "w"));
    const job = spawn(
      basename(python) === python ? python : resolve(python),
      args.map((argument) => this.#inCopy(argument)),
      { cwd, env, stdio: ["ignore", ...outputs], detached: process.platform !== "win32" },
    );
    const kill = () => killGroup(job);
    const timer = setTimeout(kill, 1000 * (stopAt + SECONDS_TO_KILL) - Date.now());
    this.signal.addEventListener("abort", kill);
    try {
      const [status, signal]: [number, NodeJS.Signals | null] = (await once(job, "exit")) as never;
      if (status !== 0 && Date.now() / 1000 >= stopAt) return { status: 0, stoppedAfter: seconds };
      return signal ? { status: 128 + constants.signals[signal], signal } : { status };
    } catch (failure) {
      const isMissing = (failure as NodeJS.ErrnoException).code === "ENOENT";
      const why = isMissing ? "no such command" : (failure as Error).message;
      throw new CliError("InputError", `cannot run ${python}: ${why}`);
    } finally {
      clearTimeout(timer);
      this.signal.removeEventListener("abort", kill);
      kill();
      for (const output of outputs) fs.closeSync(output);
    }
  }

  #described(way: string): string {
    const bytes = attempt(() => excerpt(join(this.copy.top, way), MOST_FILE_BYTES));
    const text = bytes?.toString() ?? "";
    const isText = !TENSORFLOW_FILE.test(way) && !/[\0\uFFFD]/.test(text);
    const lines = isText
      ? text.split("\n").slice(0, bytes?.length === MOST_FILE_BYTES ? -1 : undefined)
      : [];
    return [way, ...lines.filter(Boolean).map((line) => `${way}: ${line}`)].join("\n");
  }
}

function recordingAt(path: string, command: Command): Recording | undefined {
  try {
    return { ...readRecord(recordAt(path)), commands: [command] };
  } catch (failure) {
    if (failure instanceof RecordError) return undefined;
    throw failure;
  }
}

export const hasFinished = ({ command }: Trial): boolean =>
  command.status === 0 && command.stoppedAfter === undefined;

/** "exits with 1 (KeyError: 'x')". */
export function howItEnds({ command, complaint }: Trial): string {
  if (command.stoppedAfter !== undefined) return "runs past the time limit";
  if (command.signal) return `is ended by ${command.signal}`;
  return `exits with ${command.status}${complaint && command.status ? ` (${complaint.slice(0, 300)})` : ""}`;
}
