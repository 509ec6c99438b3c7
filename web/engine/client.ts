// The page's end of the worker. It runs one job at a time, and replaces a worker that dies or
// does not answer Stop.
import { type Remote, transfer, wrap } from "comlink";
import type { Report } from "./report.ts";
import type { Ending, News, Settings, WorkerEngine } from "./worker.ts";

/** One op on a huge tensor cannot pause, so Stop may go unheard for this long and no longer. */
const PATIENCE_MS = 1500;

class Connection {
  readonly engine: Remote<WorkerEngine>;
  readonly death: Promise<never>;
  readonly #worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  #die: (reason: Error) => void = () => {};

  constructor() {
    this.engine = wrap(this.#worker);
    this.death = new Promise((_, reject) => {
      this.#die = reject;
    });
    this.death.catch(() => {}); // Only a job that is under way has to hear of it.
    this.#worker.onerror = ({ message }) => this.kill(message || "The engine could not be loaded.");
  }

  kill(reason: string): void {
    this.#worker.terminate();
    this.#die(new Error(reason));
  }
}

export class EngineClient {
  #connection: Connection | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  /** Starts once the job before it has ended. Aborting `signal` stops it and keeps its findings. */
  check(
    source: string,
    settings: Settings,
    signal: AbortSignal,
    listen: (news: News) => void,
  ): Promise<Report> {
    const job = this.#queue.then(() => this.#check(source, settings, signal, listen));
    this.#queue = job.catch(() => {});
    return job;
  }

  /** A short call, which the worker fits in between the slices of a job. */
  ask<T>(call: (engine: Remote<WorkerEngine>) => Promise<T>): Promise<T> {
    this.#connection ??= new Connection();
    return Promise.race([call(this.#connection.engine), this.#connection.death]);
  }

  close(): void {
    this.#connection?.kill("The engine was closed.");
    this.#connection = undefined;
  }

  async #check(
    source: string,
    settings: Settings,
    signal: AbortSignal,
    listen: (news: News) => void,
  ): Promise<Report> {
    signal.throwIfAborted();
    this.#connection ??= new Connection();
    const connection = this.#connection;
    let watchdog: ReturnType<typeof setTimeout> | undefined;
    const watch = () => {
      clearTimeout(watchdog);
      const reason = "The program was stopped in the middle of one long operation.";
      watchdog = setTimeout(() => connection.kill(reason), PATIENCE_MS);
    };
    const stop = () => {
      connection.engine.stop();
      watch();
    };
    const { port1, port2 } = new MessageChannel();
    const report = new Promise<Report>((resolve) => {
      port1.onmessage = ({ data }: MessageEvent<News | Ending>) => {
        if (signal.aborted) watch();
        if ("report" in data) resolve(data.report);
        else listen(data);
      };
    });
    signal.addEventListener("abort", stop);
    try {
      await this.ask((engine) => engine.check(source, settings, transfer(port2, [port2])));
      return await report;
    } catch (failure) {
      this.close();
      throw failure;
    } finally {
      signal.removeEventListener("abort", stop);
      clearTimeout(watchdog);
      port1.onmessage = null;
      port1.close();
    }
  }
}
