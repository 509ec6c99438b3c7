// The WebAssembly module, as cpp/api/shells/embind.cpp exposes it.
import type { GpuHost } from "./gpu.ts";
import type { CheckOptions, ExportOptions, FixOptions } from "./options.ts";

export interface CoreRequest extends CheckOptions, FixOptions, ExportOptions {
  command: "run" | "check" | "fix" | "export";
  source: string;
  gpu?: GpuHost;
  whyNoGpu?: string;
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
  /** A copy of the exported graph, if there is one. */
  exported(): Uint8Array | undefined;
  delete(): void;
}

export interface Core {
  Job: new (request: CoreRequest) => CoreJob;
  /** The rules' pages for the manual, as JSON. */
  rules(): string;
}

export default function createCore(options?: {
  wasmBinary?: Uint8Array;
  instantiateWasm?(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void;
}): Promise<Core>;
