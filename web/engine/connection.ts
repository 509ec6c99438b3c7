// Starts a worker with the engine in it, and notices when that worker is gone. The engine is
// fetched and compiled once for a page, however many workers use it.
import { type Remote, wrap } from "comlink";
import engineUrl from "#built/core.wasm?url";
import { capMemory } from "./memory.ts";
import type { WorkerEngine } from "./worker.ts";
import workerUrl from "./worker.ts?worker&url";

/** The most memory to ask for, in turn. The first is what the engine was built with. */
const MEMORIES = [undefined, 2 ** 31, 2 ** 30, 2 ** 29, 2 ** 28];

const compiling = new Map<number | undefined, Promise<WebAssembly.Module>>();
let standIn: string | undefined;

async function compile(mostBytes: number | undefined): Promise<WebAssembly.Module> {
  try {
    const response = await fetch(engineUrl);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    if (!mostBytes && response.headers.get("Content-Type") === "application/wasm")
      return await WebAssembly.compileStreaming(response);
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (mostBytes) capMemory(bytes, mostBytes);
    return await WebAssembly.compile(bytes);
  } catch (failure) {
    compiling.delete(mostBytes);
    throw new Error(`The engine could not be loaded: ${(failure as Error).message}`);
  }
}

/** A worker's script must be of the page's own origin, but it may import one from any other. */
function startWorker(): Worker {
  const url = new URL(workerUrl, import.meta.url);
  if (url.origin === self.origin) return new Worker(url, { type: "module" });
  const script = new Blob([`import ${JSON.stringify(url)};`], { type: "text/javascript" });
  standIn ??= URL.createObjectURL(script);
  return new Worker(standIn, { type: "module" });
}

export class Connection {
  isAlive = true;
  readonly #worker = startWorker();
  readonly #engine = wrap<WorkerEngine>(this.#worker);
  readonly #ready = this.#load();
  /** The `reject` function of each pending call. */
  readonly #calls = new Set<(reason: Error) => void>();

  constructor() {
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.kill(
        event.message ? `The engine crashed: ${event.message}` : "The engine could not be loaded.",
      );
    };
    this.#ready.catch(({ message }: Error) => this.kill(message));
  }

  /** Rejects if the worker dies before it has answered. */
  ask<T>(call: (engine: Remote<WorkerEngine>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#calls.add(reject);
      this.#ready
        .then(() => call(this.#engine))
        .then(resolve, reject)
        .finally(() => this.#calls.delete(reject));
    });
  }

  kill(reason: string): void {
    this.isAlive = false;
    this.#worker.terminate();
    for (const fail of this.#calls) fail(new Error(reason));
  }

  /** Browsers differ in what they throw when they refuse memory, so any failure is tried with less. */
  async #instantiate(): Promise<string | undefined> {
    let refusal: unknown;
    for (const mostBytes of MEMORIES) {
      const pending = compiling.get(mostBytes) ?? compile(mostBytes);
      compiling.set(mostBytes, pending);
      const module = await pending;
      try {
        return await this.#engine.load(module);
      } catch (failure) {
        refusal = failure;
      }
    }
    throw new Error(`The engine could not be started, even with 256 MB of memory: ${refusal}`);
  }

  /** A worker that is ended sends no event, but the lock that it held is freed. */
  async #load(): Promise<void> {
    const lock = await this.#instantiate();
    if (lock) navigator.locks.request(lock, () => this.kill("The engine ended unexpectedly."));
  }
}
