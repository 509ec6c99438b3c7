// The page's end of the worker. It runs one job at a time, and replaces a worker that dies or
// does not answer Stop.
import { type Remote, transfer } from "comlink";
import { Connection } from "./connection.ts";
import type { Report } from "./report.ts";
import type { Ending, News, Settings, WorkerEngine } from "./worker.ts";

/** One op on a huge tensor cannot pause. A worker that ignores Stop for this long is replaced. */
const STOP_TIMEOUT_MS = 1500;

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
    return this.#connect().ask(call);
  }

  close(): void {
    this.#connection?.kill("The engine was closed.");
  }

  #connect(): Connection {
    if (!this.#connection?.isAlive) this.#connection = new Connection();
    return this.#connection;
  }

  async #check(
    source: string,
    settings: Settings,
    signal: AbortSignal,
    listen: (news: News) => void,
  ): Promise<Report> {
    signal.throwIfAborted();
    const connection = this.#connect();
    let watchdog: ReturnType<typeof setTimeout> | undefined;
    const watch = () => {
      clearTimeout(watchdog);
      const reason = "The program was stopped in the middle of one long operation.";
      watchdog = setTimeout(() => connection.kill(reason), STOP_TIMEOUT_MS);
    };
    const { port1, port2 } = new MessageChannel();
    const report = new Promise<Report>((resolve) => {
      port1.onmessage = ({ data }: MessageEvent<News | Ending>) => {
        if (signal.aborted) watch();
        if ("report" in data) resolve(data.report);
        else listen(data);
      };
    });
    const listening = new AbortController();
    try {
      return await connection.ask(async (engine) => {
        signal.throwIfAborted();
        const stop = () => {
          engine.stop();
          watch();
        };
        signal.addEventListener("abort", stop, { signal: listening.signal });
        await engine.check(source, settings, transfer(port2, [port2]));
        return report;
      });
    } catch (failure) {
      if (failure !== signal.reason) connection.kill((failure as Error).message);
      throw failure;
    } finally {
      listening.abort();
      clearTimeout(watchdog);
      port1.onmessage = null;
      port1.close();
    }
  }
}
