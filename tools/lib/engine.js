// The built engine, for scripts that run before or after building it.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./shell.js";

/** @returns {Promise<typeof import("../../web/engine/library.ts")>} */
export function builtEngine() {
  return import(pathToFileURL(join(ROOT, "dist", "index.js")).href);
}
