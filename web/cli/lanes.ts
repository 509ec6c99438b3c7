// Checking many programs on all cores: this thread and some workers each take the next one.
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Progress } from "../engine/index.ts";
import { compiledCore } from "../engine/job.ts";
import { failureOf, watched } from "./batch.ts";
import { type Examined, examine } from "./examine.ts";
import { Projects } from "./project.ts";
import type { Target } from "./targets.ts";

/** Each may use the whole memory limit. */
const MOST_THREADS = 8;
/** With fewer programs, a worker would take longer to start than it saves. */
const PROGRAMS_PER_THREAD = 4;

type Lane = (index: number) => Promise<Omit<Examined, "target">>;

/** In the order of `targets`. After Ctrl-C, those that were not begun are missing. */
export function examineAll(targets: Target[]): Promise<Examined[]> {
  return watched(async (signal, line) => {
    const results: Examined[] = [];
    let next = 0;
    const work = async (lane: Lane): Promise<void> => {
      while (next < targets.length && !signal.aborted) {
        const index = next++;
        const target = targets[index] as Target;
        try {
          results[index] = { target, ...(await lane(index)) };
        } catch (thrown) {
          results[index] = { target, failure: failureOf(thrown) };
          return;
        }
      }
    };

    const inWorker = async (): Promise<void> => {
      const workerData = { engine: await compiledCore(), targets };
      const name = "cli-worker.js";
      const worker = new Worker(new URL(name, import.meta.url), { workerData });
      const answer = async () => (await once(worker, "message"))[0];
      signal.addEventListener("abort", () => worker.postMessage("stop"));
      await answer();
      await work((index) => {
        worker.postMessage(index);
        return answer();
      });
      await worker.terminate();
    };

    const projects = new Projects();
    const here: Lane = (index) => {
      const target = targets[index] as Target;
      const name =
        targets.length > 1 ? `${index + 1}/${targets.length} ${target.path}` : target.path;
      const onProgress = (progress: Progress) => line.update(name, progress);
      return examine(target, projects, { signal, onProgress });
    };

    const worthwhile = Math.floor(targets.length / PROGRAMS_PER_THREAD);
    const lanes = Math.min(availableParallelism(), MOST_THREADS, worthwhile);
    const readsStdin = targets.some(({ path }) => path === "-");
    // One that cannot start, as when address space is short, leaves its share to the others.
    const workers = Array.from({ length: readsStdin ? 0 : lanes - 1 }, inWorker);
    await Promise.allSettled([work(here), ...workers]);
    return results.filter(Boolean);
  });
}
