// The engine in a worker, so that the page stays responsive whatever the program does.
import { expose, transfer } from "comlink";
import type { CoreRequest, KeptJob } from "#core";
import {
  type CheckOptions,
  check,
  type Picture,
  type Progress,
  type Report,
  run,
} from "./index.ts";
import { loadCore, useCompiled } from "./job.ts";
import { layOut } from "./layout.ts";
import { preload } from "./python.ts";

export type Settings = Omit<CheckOptions, "onProgress" | "onFindings" | "onPicture" | "signal">;
export type News = { progress: Progress } | { findings: Report } | { pictures: Picture[] };
/** The last message on a job's port. Coming that way, it cannot overtake the news before it. */
export type Ending = { report: Report };

let current: AbortController | undefined;
/** The latest job stays, so that its graphs can be downloaded without running it again. */
let kept: KeptJob | undefined;

/** Takes a lock for as long as this worker lives, and gives its name. Not every page may have locks. */
function lockForLife(): Promise<string | undefined> {
  return new Promise<string>((resolve, reject) => {
    const name = `graphloop-${crypto.randomUUID()}`;
    navigator.locks.request(name, () => new Promise(() => resolve(name))).catch(reject);
  }).catch(() => undefined);
}

const engine = {
  /** Rejects if the browser will not give the module its memory. It may then be given another. */
  async load(module: WebAssembly.Module): Promise<string | undefined> {
    useCompiled(module);
    await loadCore();
    return lockForLife();
  },

  async check(source: string, settings: Settings, port: MessagePort): Promise<void> {
    const tell = (message: News | Ending) => port.postMessage(message);
    current = new AbortController();
    kept?.release();
    kept = undefined;
    const options: CheckOptions & Pick<CoreRequest, "keep"> = {
      ...settings,
      signal: current.signal,
      onProgress: (progress) => tell({ progress }),
      onFindings: (findings) => tell({ findings }),
      onPicture: (pictures) => tell({ pictures }),
      keep: (job) => {
        kept = job;
      },
    };
    tell({ report: await check(source, options) });
  },

  stop(): void {
    current?.abort();
  },

  /** Of the latest job. */
  graphDef(index: number): Uint8Array {
    if (!kept) throw new Error("the engine was restarted. Run the program again.");
    const file = kept.graphDef(index);
    if (!file) throw new Error("the graph is over 2 GB, or there is no room for its file.");
    return transfer(file, [file.buffer]);
  },

  layOut,
  run,

  /** The findings of a recorded process. */
  diagnose: async (profile: string): Promise<string> => (await loadCore()).diagnose({ profile }),

  /** The supported names in a namespace such as "tf.nn", as the engine itself lists them. */
  async namesIn(namespace: string, tf: 1 | 2): Promise<string[]> {
    const source = `import numpy as np\nimport tensorflow as tf\nprint(*dir(${namespace}))`;
    return (await run(source, { tf })).stdout.match(/\b[a-z]\w*/gi) ?? [];
  },
};

export type WorkerEngine = typeof engine;
preload();
expose(engine);
