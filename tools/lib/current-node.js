// A Node whose V8 has relaxed SIMD, which Node 20's lacks.
import { join } from "node:path";
import { condaPrefix } from "./conda.js";

/** @returns {string} its path */
export function currentNode() {
  return process.env.GRAPHLOOP_NODE || join(condaPrefix("node", ["nodejs>=24"]), "bin", "node");
}
