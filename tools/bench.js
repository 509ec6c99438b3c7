// `npm run bench [-- PART...]`: measures the build, and prints the manual's tables.
import { cpus } from "node:os";
import { buildProduct } from "./lib/builds.js";
import { requireKnown, script, step } from "./lib/shell.js";

// Each is imported when it is due, since some need packages that the build installs.
/** @type {Record<string, () => Promise<void>>} */
const PARTS = {
  tensorflow: async () => (await import("./bench/against-tensorflow.js")).againstTensorflow(),
  tfjs: async () => (await import("./bench/against-tfjs.js")).againstTfjs(),
  costs: async () => (await import("./bench/loop-costs.js")).loopCosts(),
  trees: async () => (await import("./bench/trees.js")).trees(),
  memory: async () => (await import("./bench/node-memory.js")).nodeMemory(),
  probe: async () => (await import("./bench/probe.js")).probe(),
  scaling: async () => (await import("./bench/scaling.js")).scaling(),
  project: async () => (await import("./bench/project.js")).project(),
  start: async () => (await import("./bench/start.js")).startUp(),
  page: async () => (await import("./bench/page.js")).page(),
  inspect: async () => (await import("./bench/inspect.js")).inspectSaved(),
  gpu: async () => (await import("./bench/gpu.js")).gpu(),
};

await script(async () => {
  const named = process.argv.slice(2);
  requireKnown(named, PARTS, "part");
  await buildProduct();
  console.log(`\n${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}`);
  for (const [name, part] of Object.entries(PARTS)) {
    if (named.length === 0 || named.includes(name)) await step(name, part);
  }
});
// Dawn keeps the process alive for as long as it has an instance.
process.exit();
