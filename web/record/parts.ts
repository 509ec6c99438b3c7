// A record's lines: one for each process that used TensorFlow, and one for the command that started
// them. docs/record.md describes the format, and web/probe writes it.
import type { GraphSummary, LibraryTrace } from "../engine/report.ts";

export const FORMAT_VERSION = 1;

export class RecordError extends Error {
  override readonly name = "RecordError";
}

export interface RecordedFile {
  /** From the folder in which the job was started. */
  path: string;
  text: string;
}

export interface Part {
  python: string;
  tensorflow: string;
  /** If the process was started with `-m`. */
  module: string;
  began: number;
  ending: "finished" | "unfinished";
  /** Why the probe stopped recording, or "". */
  problem: string;
  sessionRuns: number;
  unownedNodes: number;
  graphsLeftOut: number;
  moments: [
    seconds: number,
    turns: number,
    steps: number,
    nodes: number,
    graphBytes: number,
    residentBytes: number,
  ][];
  graphs: GraphSummary[];
  library: LibraryTrace[];
  costs: [file: number, line: number, nodes: number, bytes: number][];
  /** The engine reads the rest. The first file is the one that was run. */
  profile: { tf1: boolean; files: RecordedFile[] };
}

/** How the command ended. */
export interface Command {
  status: number;
  signal?: string;
  /** The seconds of `--stop-after`, if they ran out. */
  stoppedAfter?: number;
}

export interface Recording {
  /** The one that made most nodes comes first. */
  parts: Part[];
  commands: Command[];
  /** Lines that are cut short, or are no part of a record. */
  damagedLines: number[];
}

export const isRecordPath = (path: string): boolean => /\.graphloop(\.\w+\.part)?$/i.test(path);

const are = (type: string, ...values: unknown[]): boolean =>
  values.every((value) => typeof value === type);

function all<T>(list: T[], holds: (item: T) => boolean): boolean {
  return Array.isArray(list) && list.every((item) => item && holds(item));
}

function isWhole(part: Part): boolean {
  const isRow = (length: number) => (row: number[]) =>
    Array.isArray(row) && row.length === length && are("number", ...row);
  const isSized = ({ name, nodes, bytes, inner = 0 }: GraphSummary | LibraryTrace) =>
    are("string", name) && are("number", nodes, bytes, inner);
  return (
    are("string", part.python, part.tensorflow, part.module, part.problem) &&
    are("number", part.began, part.sessionRuns, part.unownedNodes, part.graphsLeftOut) &&
    all(part.moments, isRow(6)) &&
    all(part.costs, isRow(4)) &&
    all(part.graphs, (graph) => isSized(graph) && Boolean(graph.ops && graph.lines)) &&
    all(part.library, isSized) &&
    all(part.profile?.files, ({ path, text }) => are("string", path, text))
  );
}

function rowOf(line: string): (Part & { graphloop?: unknown; command?: Command }) | undefined {
  try {
    return JSON.parse(line) ?? undefined;
  } catch {
    return undefined;
  }
}

const nodesOf = (part: Part): number => part.moments.at(-1)?.[3] ?? 0;

/** Records that were joined end to end are one record. */
export function readRecord(contents: string | Uint8Array): Recording {
  const text = typeof contents === "string" ? contents : new TextDecoder().decode(contents);
  const recording: Recording = { parts: [], commands: [], damagedLines: [] };
  for (const [index, line] of text.split("\n").entries()) {
    const row = rowOf(line.trim());
    if (typeof row?.graphloop === "number" && row.graphloop > FORMAT_VERSION)
      throw new RecordError(`it has format ${row.graphloop}, which needs a later graphloop`);
    if (typeof row?.command?.status === "number") recording.commands.push(row.command);
    else if (row?.graphloop === FORMAT_VERSION && isWhole(row)) recording.parts.push(row);
    else if (line.trim()) recording.damagedLines.push(index + 1);
  }
  if (recording.parts.length === 0) {
    const [damaged] = recording.damagedLines;
    throw new RecordError(
      damaged
        ? `line ${damaged} is cut short, or it is not a record of graphloop's`
        : "nothing was recorded. No process of the command imported TensorFlow with the probe " +
            "loaded, which Python's -I and -E prevent",
    );
  }
  recording.parts.sort((a, b) => nodesOf(b) - nodesOf(a) || a.began - b.began);
  return recording;
}

/** Each once. The first is the script of the process that made most nodes. */
export function filesOf({ parts }: Recording): RecordedFile[] {
  const files = new Map<string, RecordedFile>();
  for (const file of parts.flatMap(({ profile }) => profile.files))
    if (!files.has(file.path)) files.set(file.path, file);
  return [...files.values()];
}
