// `node second-run.js FILE`: runs a program twice on one engine, and prints its second output.
import { readFileSync } from "node:fs";
import { builtEngine } from "../lib/engine.js";

const { run } = await builtEngine();
const source = readFileSync(process.argv[2] ?? "", "utf8");
await run(source);
process.stdout.write((await run(source)).stdout);
