// Puts the engine's functions in an order that compresses well: each after those most like it. gzip
// looks back only 32 KB, and the linker scatters the instances of a template over megabytes.
// node function-order.js WASM_OPT FILE.wasm
import { readFileSync, writeFileSync } from "node:fs";
import { run } from "./shell.js";

/** Functions are alike as far as they share runs of this many bytes. */
const RUN_BYTES = 5;
/** A run that more functions have says nothing of any. */
const MOST_SHARERS = 150;
/** How fast what was placed earlier stops counting. */
const MEMORY_BYTES = 12_000;
const CODE_SECTION = 10;

/**
 * @param {Uint8Array} module
 * @returns {Uint8Array[]}
 */
function bodiesOf(module) {
  let at = 8;
  const number = () => {
    let value = 0;
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
      byte = module[at++] ?? 0;
      value |= (byte & 127) << shift;
    }
    return value;
  };
  const sized = () => {
    const size = number();
    at += size;
    return module.subarray(at - size, at);
  };
  while (module[at++] !== CODE_SECTION) sized();
  number();
  return Array.from({ length: number() }, sized);
}

/**
 * @typedef {object} Body
 * @property {number} index
 * @property {number} size
 * @property {{ sharers: Body[], placedAt: number }[]} runs
 * @property {number} score how much of it has lately been placed
 */

/**
 * @param {Uint8Array[]} codes
 * @returns {Body[]}
 */
function withSharedRuns(codes) {
  /** @type {Map<number, Body["runs"][number]>} */
  const byHash = new Map();
  return codes.map((code, index) => {
    /** @type {Body} */
    const body = { index, size: code.length, runs: [], score: 0 };
    for (let start = 0; start + RUN_BYTES <= code.length; start++) {
      let hash = 0;
      for (let i = 0; i < RUN_BYTES; i++) hash = Math.imul(hash, 16777619) ^ (code[start + i] ?? 0);
      let shared = byHash.get(hash >> 2);
      if (!shared) {
        shared = { sharers: [], placedAt: -Infinity };
        byHash.set(hash >> 2, shared);
      }
      if (shared.sharers.at(-1) === body) continue;
      shared.sharers.push(body);
      body.runs.push(shared);
    }
    return body;
  });
}

/**
 * @param {Uint8Array[]} codes
 * @param {number} fixed how many stay in front
 * @returns {number[]} the place of each
 */
function placesOf(codes, fixed) {
  const places = codes.map((_, index) => index);
  const left = withSharedRuns(codes).slice(fixed);
  for (let place = fixed, best = 0, bytes = 0; left.length > 0; place++) {
    const [body] = /** @type {[Body]} */ (left.splice(best, 1));
    places[body.index] = place;
    const step = body.size + 400;
    bytes += step;
    const fading = Math.exp(-step / MEMORY_BYTES);
    for (const other of left) other.score *= fading;
    for (const shared of body.runs) {
      if (shared.sharers.length > MOST_SHARERS) continue;
      const gain = 1 - Math.exp((shared.placedAt - bytes) / MEMORY_BYTES);
      for (const other of shared.sharers) other.score += gain / (other.runs.length + 8);
      shared.placedAt = bytes;
    }
    best = 0;
    for (let i = 0, most = 0; i < left.length; i++) {
      const { score } = /** @type {Body} */ (left[i]);
      if (score > most) [best, most] = [i, score];
    }
  }
  return places;
}

/** @type {(value: number) => number[]} */
const leb = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...leb(value >> 7)]);
/** @type {(bytes: number[]) => number[]} */
const withSize = (bytes) => [...leb(bytes.length), ...bytes];
/** @type {(text: string) => number[]} */
const nameOf = (text) => withSize([...Buffer.from(text)]);

const [wasmOpt = "", path = ""] = process.argv.slice(2);
const reorder = (/** @type {string} */ pass) =>
  run(wasmOpt, ["--detect-features", pass, path, "-o", path]);

// The most called go first, where a call takes one byte fewer.
reorder("--reorder-functions");
const module = readFileSync(path);
const imported = WebAssembly.Module.imports(new WebAssembly.Module(module)).filter(
  ({ kind }) => kind === "function",
).length;
const places = placesOf(bodiesOf(module), Math.max(0, 128 - imported));
// wasm-opt renumbers the calls. It takes an order only from names, which it then drops.
const names = places.flatMap((place, i) => [...leb(imported + i), ...nameOf(String(1e6 + place))]);
const section = [
  0,
  ...withSize([...nameOf("name"), 1, ...withSize([...leb(places.length), ...names])]),
];
writeFileSync(path, Buffer.concat([module, Buffer.from(section)]));
reorder("--reorder-functions-by-name");
