// Drives one job of the C++ engine in slices, giving the event loop a turn between them.
import createCore, { type Core, type CoreJob, type CoreRequest } from "#core";
import { openGpu } from "./gpu.ts";
import { loadPackFor, preload, readTree, takeLacking } from "./python.ts";
import type { Progress, Report } from "./report.ts";

export const SLICE_MS = 10;

let loading: Promise<Core> | undefined;
let compiled: Promise<WebAssembly.Module> | undefined;

/** Spares this thread the download and the compiling, which another has done. */
export function useCompiled(module: WebAssembly.Module): void {
  compiled = Promise.resolve(module);
}

/** Under Node, the engine for `useCompiled`. Browsers fetch the file themselves. */
export function compiledCore(): Promise<WebAssembly.Module> | undefined {
  // A bundler must not see this URL.
  const name = "core.wasm";
  const fs = globalThis.process?.getBuiltinModule?.("node:fs");
  compiled ??= fs && WebAssembly.compile(fs.readFileSync(new URL(name, import.meta.url)));
  return compiled;
}

/** Left to do this itself, Emscripten adds to a failure a second one that nothing can catch. */
function instantiate(module: WebAssembly.Module): Promise<Core> {
  return new Promise((resolve, reject) => {
    createCore({
      readTree,
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(module, imports).then((made) => receive(made, module), reject);
      },
    }).then(resolve, reject);
  });
}

/** One instance serves every job, since jobs share no state. */
export function loadCore(): Promise<Core> {
  if (!loading) {
    loading = compiledCore()?.then(instantiate) ?? createCore({ readTree });
    loading.catch(() => {
      loading = undefined;
    });
  }
  return loading;
}

/** Lets messages and timers through, without the 4 ms that browsers add to setTimeout. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === "function") return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

async function drive(job: CoreJob, request: CoreRequest): Promise<void> {
  const { signal, onProgress, onFindings, onPicture, gpu } = request;
  let announced: number | undefined;
  for (;;) {
    if (signal?.aborted) job.stop();
    const status = job.step(SLICE_MS);
    const lacking = takeLacking();
    const progress: Progress = JSON.parse(job.progress());
    onProgress?.(progress);
    const isVerifying = progress.phase === "verifying";
    if ((isVerifying || status === "done") && progress.fixesDone !== announced) {
      if (isVerifying) onFindings?.(JSON.parse(job.report()));
      if (announced === undefined) onPicture?.(JSON.parse(job.picture()));
      announced = progress.fixesDone;
    }
    if (status === "done") return;
    if (lacking) await loadPackFor(lacking, signal);
    else await (status === "waiting" && gpu ? gpu.settled() : nextTask());
  }
}

export interface Outcome<R extends Report> {
  report: R;
  exported: Uint8Array | undefined;
}

export async function runJob<R extends Report>(request: CoreRequest): Promise<Outcome<R>> {
  preload();
  const [core, opened] = await Promise.all([
    loadCore(),
    request.backend === "webgpu" ? openGpu() : undefined,
  ]);
  const [gpu, whyNoGpu] = typeof opened === "string" ? [undefined, opened] : [opened, undefined];
  const whole = { ...request, gpu, whyNoGpu, snapshot: request.shared?.in(core) };
  let job: CoreJob | undefined;
  const release = () => {
    job?.delete();
    job = undefined;
    gpu?.close();
  };
  try {
    job = new core.Job(whole);
    request.keep?.({ graphDef: (index) => job?.graphDef(index), release });
    await drive(job, whole);
    return { report: JSON.parse(job.report()), exported: job.exported() };
  } catch (failure) {
    if (failure instanceof WebAssembly.RuntimeError || failure instanceof RangeError) {
      // A trap leaves the instance's memory in no known state, so the next job gets a new one.
      loading = undefined;
      job = undefined;
    }
    throw failure;
  } finally {
    if (!job || !request.keep) release();
  }
}
