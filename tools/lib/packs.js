// Cuts the embedded Python into the packs that the engine fetches as a program imports them.
// The WGSL is one more, which is fetched when a GPU is opened.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

/** How the paths start that most programs never import. They are kept out of their folders' packs. */
const SELDOM = {
  "": `_calendar _complex argparse csv dataclasses datetime inspect json/ logging pickle/ pprint re/
    struct weakref`,
  "tensorflow/_src/": `complex_tensors custom_gradient distribute image importing jacobians lookup
    monitored_session parsing rnn saved_model sparse supervisor text_ops vector windows`,
};

/** @type {(folder: string, path: string) => string | undefined} */
const seldomPrefixOf = (folder, path) =>
  Object.entries(SELDOM)
    .flatMap(([own, names]) => (own === folder ? names.split(/\s+/) : []))
    .map((name) => folder + name)
    .find((prefix) => path.startsWith(prefix));

/** @param {string} layer */
export const treesOf = (layer) => [...treesIn(readFileSync(join(BUILT, `${layer}.trees`)))];

/**
 * The rest of the standard library is one pack. So is each package of the modules, and each folder
 * within `tensorflow/_src`.
 * @param {string} layer
 * @param {string} path
 * @returns {{ name: string, prefix?: string }} its pack, and how the paths that lead there start
 */
function packOf(layer, path) {
  if (FIRST_PATHS.includes(path)) return { name: "first" };
  const prefix = (layer === "modules" && path.match(/^tensorflow\/_src\/\w+\/|^\w+\//)?.[0]) || "";
  const name = prefix.replace("/_src", "").replaceAll("/", "_").replace(/^_|_$/g, "") || "standard";
  const seldom = seldomPrefixOf(prefix === "tensorflow/" ? "tensorflow/_src/" : prefix, path);
  return seldom ? { name: `${name}_seldom`, prefix: seldom } : { name, prefix };
}

/**
 * Each declaration of the shaders, under its name. One starts wherever a line is not indented.
 * @returns {(string | undefined)[][]}
 */
function shaderDeclarations() {
  const folder = join(ROOT, "cpp", "exec", "webgpu", "shaders");
  return readdirSync(folder)
    .sort()
    .map((file) => readFileSync(join(folder, file), "utf8").replace(/ *\/\/.*/g, ""))
    .flatMap((text) => text.trim().split(/\s*\n(?=\w)/))
    .map((declaration) => [declaration.match(/ (\w+)/)?.[1], declaration]);
}

/**
 * Writes the packs, and the module that web/engine/packs.d.ts describes. It names each by
 * `new URL`, which every bundler follows.
 * @returns {void}
 */
export function writePacks() {
  /** @type {Map<string, Uint8Array[]>} */
  const packs = new Map();
  /** @type {Map<string, string>} */
  const byPrefix = new Map();
  for (const layer of ["python", "modules"]) {
    for (const { path, entry } of treesOf(layer)) {
      const { name, prefix } = packOf(layer, path);
      packs.set(name, [...(packs.get(name) ?? []), entry]);
      if (prefix !== undefined) byPrefix.set(prefix, name);
    }
  }
  const folder = join(PACK_LIST, "..");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const lines = [...packs].map(([name, entries]) => {
    const file = `python_${name}.bin`;
    writeFileSync(join(folder, file), gzipSync(Buffer.concat(entries), { level: 9 }));
    return `const ${name} = new URL("./${file}", import.meta.url).href;`;
  });
  writeFileSync(
    join(folder, "shaders.bin"),
    gzipSync(JSON.stringify(shaderDeclarations()), { level: 9 }),
  );
  lines.push('export const SHADER_PACK = new URL("./shaders.bin", import.meta.url).href;');
  const rows = [...byPrefix]
    .sort(([a], [b]) => b.length - a.length)
    .map(([prefix, name]) => `["${prefix}", ${name}]`);
  lines.push("export const FIRST_PACK = first;", `export const PACKS = [${rows}];\n`);
  writeFileSync(PACK_LIST, lines.join("\n"));
}
