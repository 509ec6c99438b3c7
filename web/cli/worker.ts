// A thread that checks the programs whose numbers it is sent. It speaks first, once it is ready.
import { parentPort, workerData } from "node:worker_threads";
import { loadCore, useCompiled } from "../engine/job.ts";
import { examine } from "./examine.ts";
import { Projects } from "./project.ts";
import type { Target } from "./targets.ts";

const { engine, targets } = workerData as { engine: WebAssembly.Module; targets: Target[] };
const projects = new Projects();
const stopper = new AbortController();

useCompiled(engine);
await loadCore();
parentPort?.on("message", async (order: number | "stop") => {
  if (order === "stop") return stopper.abort();
  const { signal } = stopper;
  parentPort?.postMessage(await examine(targets[order] as Target, projects, { signal }));
});
parentPort?.postMessage({});
