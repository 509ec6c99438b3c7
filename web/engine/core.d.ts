// The WebAssembly module, as cpp/api/shells/embind.cpp exposes it.
import type { GpuHost } from "./gpu.ts";
import type { CheckOptions, ExportOptions, FileSource, FixOptions } from "./options.ts";
import type { Snapshot } from "./snapshot.ts";

export interface CoreRequest extends CheckOptions, FixOptions, ExportOptions {
  command: "run" | "check" | "fix" | "export";
  source: string;
  gpu?: GpuHost;
  whyNoGpu?: string;
  /** Takes the place of `files`. */
  shared?: Snapshot;
  /** What `shared` is in the instance that runs the job. */
  snapshot?: CoreProject;
  /** Is given the job as it starts, and must release it once it has ended. */
  keep?: (job: KeptJob) => void;
}

export interface KeptJob extends Pick<CoreJob, "graphDef"> {
  release(): void;
}

export interface CoreJob {
  /** Works for about this long, and says why it returned. */
  step(milliseconds: number): "done" | "paused" | "waiting";
  stop(): void;
  /** A Progress, as JSON. */
  progress(): string;
  /** A Report, as JSON. */
  report(): string;
  /** The Pictures, as JSON. */
  picture(): string;
  /** Once the program has ended: a copy of one of its graphs, unless that is too large. */
  graphDef(index: number): Uint8Array | undefined;
  /** A copy of the exported graph, if there is one. */
  exported(): Uint8Array | undefined;
  delete(): void;
}

export interface CoreProjectSource {
  /** It gives a notebook as its Python, and never throws. */
  files: FileSource;
  programs: string[];
  declaredTf: 1 | 2 | undefined;
}

export interface CoreProject {
  /** Whether a file has TensorFlow in it, or is a program that imports one which has. */
  needsChecking(path: string): boolean;
  delete(): void;
}

/** One output of one node. */
export interface CoreOutput {
  node: number;
  index: number;
  dtype: string;
  shape: (number | null)[] | null;
}

/** cpp/api/shells/embind_builder.cpp has the methods. A failure is `{ error, message }`. */
export interface CoreBuilder {
  call(method: string, argument: unknown): unknown;
  delete(): void;
}

export interface Core {
  Builder: new (options: { backend: string; memoryBytes: number; gpu?: GpuHost }) => CoreBuilder;
  /** What the engine has allocated and not freed. */
  heapBytes(): number;
  Job: new (request: CoreRequest) => CoreJob;
  Project: new (source: CoreProjectSource) => CoreProject;
  /** The findings of one recorded process, from JSON to JSON. */
  diagnose(request: { profile: string; ignore?: string[]; snapshot?: CoreProject }): string;
  /** The rules' pages for the manual, as JSON. */
  rules(): string;
}

export default function createCore(options: {
  /** A file of the embedded Python. The job that gets none waits, and asks again at its next step. */
  readTree(path: string): Uint8Array | undefined;
  instantiateWasm?(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void;
}): Promise<Core>;
