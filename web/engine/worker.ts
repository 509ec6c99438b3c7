// The engine in a worker, so that the page stays responsive whatever the program does.
import { expose } from "comlink";
import {
  type Box,
  type CheckOptions,
  check,
  exportGraph,
  type Picture,
  type Progress,
  type Report,
  run,
} from "./index.ts";
import type { Placed } from "./layout.ts";

export type Settings = Omit<CheckOptions, "onProgress" | "onFindings" | "onPicture" | "signal">;
export type News = { progress: Progress } | { findings: Report } | { pictures: Picture[] };
/** The last message on a job's port. Coming that way, it cannot overtake the news before it. */
export type Ending = { report: Report };

let current: AbortController | undefined;

const engine = {
  async check(source: string, settings: Settings, port: MessagePort): Promise<void> {
    const tell = (message: News | Ending) => port.postMessage(message);
    current = new AbortController();
    const report = await check(source, {
      ...settings,
      signal: current.signal,
      onProgress: (progress) => tell({ progress }),
      onFindings: (findings) => tell({ findings }),
      onPicture: (pictures) => tell({ pictures }),
    });
    tell({ report });
  },

  stop(): void {
    current?.abort();
  },

  exportGraph,

  async layOut(picture: Box, open: Set<string>): Promise<Placed> {
    return (await import("./layout.ts")).layOut(picture, open);
  },

  /** The supported names in a namespace such as "tf.nn", as the engine itself lists them. */
  async namesIn(namespace: string, tf: 1 | 2): Promise<string[]> {
    const source = `import numpy as np\nimport tensorflow as tf\nprint(*dir(${namespace}))`;
    return (await run(source, { tf })).stdout.match(/\b[a-z]\w*/gi) ?? [];
  },
};

export type WorkerEngine = typeof engine;
expose(engine);
