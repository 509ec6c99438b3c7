// Cuts the embedded Python into the packs that the engine fetches as a program imports them.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { treesIn } from "../../web/engine/archive.ts";
import { ROOT } from "./shell.js";

const BUILT = join(ROOT, "build", "wasm");
export const PACK_LIST = join(BUILT, "packs", "index.js");

/**
 * The modules of the first pack, which every reader downloads. Each further pack is one more round
 * trip, so these are what the playground's examples and their fixes import. No other module gets
 * in by itself.
 */
const FIRST = {
  "": "__future__ _builtins _core _functools _math _typing functools typing",
  "tensorflow/": "__init__ _exports/__init__ _exports/control _exports/core _exports/ops",
  "tensorflow/_src/": `__init__ arguments array_ops composite concrete_function conds core
    dependencies elementwise errors fills func_graphs function gradients graph_class graphs
    indexed_slices indexing initializers input_signatures namespaces nest optimizer optimizers_v1
    parameters random_ops raw_ops reductions ref_variables resource_variables retracing sessions
    slicing state_ops tape tensor_array tensor_spec trace_types variable_creation variable_scope
    variables while_loops`,
  "tensorflow/_src/autograph/": "__init__ branches checks loops overloads",
};
const FIRST_PATHS = Object.entries(FIRST).flatMap(([folder, names]) =>
  names.split(/\s+/).map((name) => `${folder}${name}.py`),
);

/** @param {string} layer */
export const treesOf = (layer) => [...treesIn(readFileSync(join(BUILT, `${layer}.trees`)))];

/**
 * The rest of the standard library is one pack. So is each package of the modules, and each folder
 * within `tensorflow/_src`.
 * @param {string} layer
 * @param {string} path
 * @returns {string} what the paths of its pack start with
 */
function prefixOf(layer, path) {
  return (layer === "modules" && path.match(/^tensorflow\/_src\/\w+\/|^\w+\//)?.[0]) || "";
}

/**
 * Writes the packs, and the module that web/engine/packs.d.ts describes. It names each by
 * `new URL`, which every bundler follows.
 * @returns {void}
 */
export function writePacks() {
  /** @type {Map<string | undefined, Uint8Array[]>} */
  const packs = new Map();
  for (const layer of ["python", "modules"]) {
    for (const { path, entry } of treesOf(layer)) {
      const prefix = FIRST_PATHS.includes(path) ? undefined : prefixOf(layer, path);
      packs.set(prefix, [...(packs.get(prefix) ?? []), entry]);
    }
  }
  const folder = join(PACK_LIST, "..");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  /** @param {string | undefined} prefix */
  const write = (prefix) => {
    const subject = prefix?.replaceAll("/_src", "").replaceAll("/", "_").replace(/^_|_$/g, "");
    const name = `python_${subject === "" ? "standard" : (subject ?? "first")}.bin`;
    writeFileSync(
      join(folder, name),
      gzipSync(Buffer.concat(packs.get(prefix) ?? []), { level: 9 }),
    );
    return `new URL("./${name}", import.meta.url).href`;
  };
  const prefixes = [...packs.keys()].filter((prefix) => prefix !== undefined);
  const rows = prefixes
    .sort((a, b) => b.length - a.length)
    .map((one) => `["${one}", ${write(one)}]`);
  const list = `export const FIRST_PACK = ${write(undefined)};\nexport const PACKS = [${rows}];\n`;
  writeFileSync(PACK_LIST, list);
}
