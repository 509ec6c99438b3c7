// Starts a worker with the engine in it, and notices when that worker is gone. The engine is
// fetched and compiled once for a page, however many workers use it.
import { type Remote, wrap } from "comlink";
import engineUrl from "#built/core.wasm?url";
import type { WorkerEngine } from "./worker.ts";
import workerUrl from "./worker.ts?worker&url";

let compiling: Promise<WebAssembly.Module> | undefined;
let standIn: string | undefined;

async function compile(): Promise<WebAssembly.Module> {
  try {
    const response = await fetch(engineUrl);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await (response.headers.get("Content-Type") === "application/wasm"
      ? WebAssembly.compileStreaming(response)
      : WebAssembly.compile(await response.arrayBuffer()));
  } catch (failure) {
    compiling = undefined;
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
  /** The calls that are under way, each by the function that fails it. */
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

  /** A worker that is ended sends no event, but the lock that it held is freed. */
  async #load(): Promise<void> {
    compiling ??= compile();
    const lock = await this.#engine.load(await compiling);
    if (lock) navigator.locks.request(lock, () => this.kill("The engine ended unexpectedly."));
  }
}
