// The report: what the API returns and `--json` prints. Fields are only ever added.
import type { Limits } from "./options.ts";

export type Mode = "tf1" | "tf2";
export type Backend = "eigen" | "wasm" | "webgpu";
export type Severity = "error" | "warning" | "info";

/** A range of a file. Lines and columns count from 1; columns and offsets are in UTF-16 units. */
export interface Location {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  from: number;
  to: number;
  /** The text of `line`. */
  code: string;
  /** In a notebook: the code cell, from 1, and the line within it. */
  cell?: number;
  cellLine?: number;
}

/** A line of a file. */
export type Place = Pick<Location, "file" | "line" | "cell" | "cellLine">;

export interface Frame extends Location {
  function: string;
}

export interface ProgramError {
  /** The Python exception's class, or "LimitError". */
  type: string;
  /**
   * Whether it would fail on Python and TensorFlow too, needs what graphloop lacks, needs a module,
   * file, name or argument that it was not given, or met one of graphloop's limits.
   */
  cause: "program" | "unsupported" | "missing-input" | "limit";
  /** For a limit that can be raised, its name among the `limits`. */
  setting?: keyof Limits;
  message: string;
  /** The lines of `frames`. */
  lines: number[];
  /** Outermost first. Of more than 2,000, those in the middle are left out. */
  frames: Frame[];
  /** For a LimitError, the limit that was met. */
  limit?: "time" | "memory" | "nodes" | "output" | "source" | "pipeline";
  /** For bad syntax with a likely cause, such as curly quotes. It is a guess, and never applied. */
  repair?: { title: string; edits: Edit[] };
}

export interface GraphSummary {
  /** "graph", or the name of the traced function. */
  name: string;
  nodes: number;
  /** For a trace: the nodes in the bodies of its loops, branches and called functions. */
  inner?: number;
  ops: Record<string, number>;
  /** The size of the serialised GraphDef. */
  bytes: number;
  /** Nodes by the innermost line of the main file that was running when they were made. */
  lines: Record<string, number>;
}

/** An outermost trace that Keras or TensorFlow made of a function of its own. */
export interface LibraryTrace extends Pick<Location, "cell" | "cellLine"> {
  name: string;
  /** The innermost line of the main file that led to it. */
  line: number;
  nodes: number;
  inner: number;
  bytes: number;
}

/** What one line of the main file added to all graphs together, bodies included. */
export interface LineCost extends Pick<Location, "line" | "cell" | "cellLine"> {
  nodes: number;
  bytes: number;
}

/** The same, for a line of another file. A node counts in every file that had a part in it. */
export interface ModuleCost extends Pick<Location, "file" | "line"> {
  nodes: number;
  bytes: number;
}

export interface Memory {
  /** Exact: the GraphDefs of all graphs together. */
  graphBytes: number;
  /** An estimate of what TensorFlow's process would hold for those graphs. In a record, what it gained. */
  tensorflowBytes: number;
  /** What graphloop itself holds for them, apart from the values of constants. */
  engineGraphBytes: number;
  /** The most bytes alive at once in a run of the graph as written. */
  tensorPeakBytes: number;
}

/** A tensor, and the first and last steps of a run at which it was alive. */
export interface Lifetime {
  node: string;
  /** In the main file, or 0. */
  line: number;
  bytes: number;
  made: number;
  freed: number;
}

/** Work that was offered to the chosen backend, and ran on the CPU instead. */
export interface Fallback {
  what: string;
  reason: string;
}

/** What the GPU was asked to do. */
export interface DeviceUse {
  name: string;
  /** Whether the adapter only imitates a GPU, so that its speed means nothing. */
  software: boolean;
  dispatches: number;
  bytesToDevice: number;
  bytesFromDevice: number;
  /** The most that its storage buffers held at once. */
  peakBytes: number;
}

export interface Edit extends Omit<Location, "code"> {
  text: string;
}

/** One run of the program, before or after a fix. */
export interface Measures {
  nodes: number;
  graphBytes: number;
  tensorflowBytes: number;
  tensorPeakBytes: number;
  traces: number;
  seconds: number;
  /** False if the run failed, was stopped or met a limit. */
  finished: boolean;
  /** Set if the loop was cut to this many turns, so that `seconds` and `stdout` are of those. */
  turns?: number;
  stdout: string;
}

export interface Check {
  name: string;
  passed: boolean;
  detail: string;
}

/** What a fix means to change. All else must be the same when both versions run. */
export interface Claims {
  /** What it makes smaller. "other" is memory, a pipeline's depth, or the traces that are kept. */
  gain: "nodes" | "bytes" | "other";
  /** The runs and calls that it takes out of the original, and those that are new in the fixed text. */
  droppedLines: number[];
  addedLines: number[];
  /** Of variables that were made again and again, only the latest are left. */
  sharesVariables: boolean;
  /** It moves random ops. */
  draws: boolean;
  /** What no comparison can show, so that the fix stays unverified; or "". */
  assumption: string;
}

export interface Fix {
  id: string;
  title: string;
  /** Against the source that was checked, in order and not overlapping. */
  edits: Edit[];
  claims: Claims;
  /** "unchecked" means that verification was not asked for, or has not got here yet. */
  status: "verified" | "unverified" | "failed" | "unchecked";
  /** Why it is not verified. */
  reason: string;
  checks: Check[];
  notes: string[];
  /** It keeps far more tensors alive than the original, so `fix` prefers any other that is verified. */
  raisesPeak: boolean;
  before?: Measures;
  after?: Measures;
  /**
   * What the two versions printed when they were compared, if that was not in those runs: with
   * clocks and random numbers held alike, or on a loop that was cut to `after.turns`.
   */
  compared?: { before: string; after: string };
}

export interface Finding {
  rule: string;
  /** The rule's, such as "GL001". */
  code?: string;
  severity: Severity;
  /** The lines of `locations`. */
  lines: number[];
  /** First the line that makes most of the surplus, then the calls and the loop that lead there. */
  locations: Location[];
  /** Some of the lines that make the rest of the surplus. */
  otherLines: Location[];
  message: string;
  /** What to do where no fix is offered. */
  advice: string;
  /** Whether the figures come from a sketch and not from a run. */
  estimated: boolean;
  /** Whether it explains a pasted traceback or warning, and so has no figures. */
  quoted?: boolean;
  /** How often the nodes were made; for `retracing`, the number of traces. */
  turns: number;
  nodesPerTurn: number;
  bytesPerTurn: number;
  /**
   * The turn of the loop at which the GraphDef would reach 2 GB, and TensorFlow's memory by then.
   * It rests on `measuredTurns`, which unlike `turns` count those that made no node.
   */
  forecast?: { turn: number; tensorflowBytes: number; measuredTurns: number };
  fixes: Fix[];
}

/** A line of TensorFlow code that did not run. */
export interface Gap extends Omit<Place, "file"> {
  sketched: boolean;
  /** Why it did not run; or, if it was not sketched either, why not. */
  reason: "stopped" | "uncalled" | "handler" | "branch";
}

/** How far `check` got through the lines that call TensorFlow. The counts are of the main file. */
export interface Coverage {
  run: number;
  sketched: number;
  notReached: number;
  /** The main file, and then the lines that were reached in each module that it imported. */
  files: { file: string; run: number[]; gaps: Gap[] }[];
}

/** What a question is probably about. It is a guess from its calls and words, and no finding. */
export interface Topic {
  id: string;
  rule: string;
  title: string;
  answer: string;
  /** The call that points to it, if the code has one. */
  location?: Location;
}

/** The totals of a recorded process at one time. */
export interface RecordedMoment {
  /** Since it first used TensorFlow. */
  seconds: number;
  turns: number;
  /** A step is a `Session.run`, or a call of a `tf.function` from eager code. */
  steps: number;
  nodes: number;
  graphBytes: number;
  /** Of the whole process. It is 0 on Windows. */
  residentBytes: number;
}

/** What was measured in a real job. Of several processes, it is the one that made most nodes. */
export interface Recorded {
  python: string;
  tensorflow: string;
  processes: number;
  moments: RecordedMoment[];
  residentBytes: { first: number; peak: number };
  /** The mean time from step to step, in the first and last quarters of the steps. */
  stepSeconds?: { first: number; last: number };
}

export interface Report {
  schema: 1;
  file: string;
  mode: Mode;
  modeReason: string;
  /** The backend in force. Work that left it is in `fallbacks`. */
  backend: Backend;
  fallbacks: Fallback[];
  device?: DeviceUse;
  /** A "sketch" stands in for a program that cannot run here. "recorded" is of real TensorFlow. */
  basis: "run" | "sketch" | "recorded" | "saved";
  recorded?: Recorded;
  /** What a sketch took for granted, be it of the whole program or of what the run left out. */
  assumptions?: string[];
  /** The calls that ran after the program, given or made up. Their locations' file is "<example>". */
  example?: string;
  ending: "finished" | "failed" | "limit" | "stopped";
  /** What the program gave to `sys.exit`, or 0. */
  exitCode: number;
  seconds: number;
  sessionRuns: number;
  stdout: string;
  stderr: string;
  /** What graphloop did on the program's behalf, such as supplying an import. */
  notes: string[];
  error: ProgramError | null;
  /** TF1 graphs that have nodes, by creation; then `tf.function` traces, by completion. */
  graphs: GraphSummary[];
  /** What `fit`, `predict`, `Dataset.map` and the like traced, by completion. */
  library: LibraryTrace[];
  lineCosts: LineCost[];
  moduleCosts: ModuleCost[];
  memory: Memory;
  /** With `onPicture`: the first tensors of the run that set `tensorPeakBytes`. */
  timeline?: Lifetime[];
  findings: Finding[];
  coverage?: Coverage;
  /** For `check`, where too little of a snippet ran to show any growth. */
  topic?: Topic;
  /** Why having no findings proves nothing. */
  inconclusive?: string;
}

/** The report on the fixed program. */
export interface FixReport extends Report {
  source: string;
  /** Sibling modules that were fixed too, by their path from the program's folder. */
  changedFiles: Record<string, string>;
  /** Each has the place that its finding blamed, in the program as it was given. */
  applied: (Omit<Fix, "edits" | "claims"> & Place & { rule: string })[];
}

/** It has `graphDef` or `svg`, by the format; if it has neither, `error` or `ending` says why. */
export interface ExportReport extends Report {
  graphDef?: Uint8Array;
  svg?: string;
}

export interface Progress {
  phase: "running" | "analysing" | "verifying" | "done";
  /** How many fixes have been verified, or for `fix`, applied. */
  fixesDone: number;
  /** These describe the program as given, and stand still once it has ended. */
  seconds: number;
  /** Turns of Python loops in which TensorFlow was used. */
  turns: number;
  nodes: number;
  graphBytes: number;
  tensorflowBytes: number;
  tensorBytes: number;
  /** What the program has printed since the last call. */
  stdout: string;
}
