// The engine in a worker, so that the page stays responsive whatever the program does.
import { expose } from "comlink";
import { type CheckOptions, check, type Progress, type Report } from "./index.ts";

export type Settings = Omit<CheckOptions, "onProgress" | "onFindings" | "signal">;
export type News = { progress: Progress } | { findings: Report };

let current: AbortController | undefined;

const engine = {
  async check(source: string, settings: Settings, news: MessagePort): Promise<Report> {
    current = new AbortController();
    try {
      return await check(source, {
        ...settings,
        signal: current.signal,
        onProgress: (progress) => news.postMessage({ progress } satisfies News),
        onFindings: (findings) => news.postMessage({ findings } satisfies News),
      });
    } finally {
      news.close();
    }
  },

  stop(): void {
    current?.abort();
  },
};

export type WorkerEngine = typeof engine;
expose(engine);
