// `npm run bench [-- PART... PROGRAM...]`: measures the build, and prints the manual's tables.
import { cpus } from "node:os";
import { PROGRAMS } from "./bench/against-tensorflow.js";
import { buildProduct } from "./lib/builds.js";
import { requireKnown, script, step } from "./lib/shell.js";

// Each is imported when it is due, since some need packages that the build installs.
/** @type {Record<string, (programs: string[]) => Promise<void>>} */
const PARTS = {
  tensorflow: async (programs) =>
    (await import("./bench/against-tensorflow.js")).againstTensorflow(programs),
  tfjs: async (programs) => (await import("./bench/against-tfjs.js")).againstTfjs(programs),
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
  const words = process.argv.slice(2);
  requireKnown(words, { ...PARTS, ...PROGRAMS }, "part or program");
  const named = words.filter((word) => word in PARTS);
  const chosen = words.filter((word) => word in PROGRAMS);
  if (chosen.length > 0 && named.length === 0) named.push("tensorflow");
  const programs = chosen.length > 0 ? chosen : Object.keys(PROGRAMS);
  await buildProduct();
  console.log(`\n${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}`);
  for (const [name, part] of Object.entries(PARTS)) {
    if (named.length === 0 || named.includes(name)) await step(name, () => part(programs));
  }
});
// Dawn keeps the process alive for as long as it has an instance.
process.exit();
