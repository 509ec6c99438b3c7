// The Vite plugins that make one package of the site and the library.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { noticesText, packagesOf } from "./notices.js";
import { ROOT } from "./shell.js";

/** @import { Plugin } from "vite" */

const SITE = join(ROOT, "dist", "site");

/** Before version 8, Vite's dev server moves a package's code to its cache, but not its files. */
const FROM_VITES_CACHE = '.replace("/.vite/deps/site/", "/graphloop/dist/site/")';

/**
 * Points the library at the site's copy of the engine and its packs, so that the package holds only one. The
 * site is built first.
 * @type {Plugin}
 */
export const sharedEngine = {
  name: "shared-engine",
  applyToEnvironment: ({ name }) => name === "ssr",
  renderChunk(code) {
    const assets = readdirSync(join(SITE, "assets"));
    return code
      .replace(
        /new URL\("[\w./]+\.(wasm|bin)", import\.meta\.url\)\.href/g,
        `$&${FROM_VITES_CACHE}`,
      )
      .replace(
        /"(?:\.\/)?((?:core|inspector)(?=\.wasm)|python_\w+|shaders)(\.wasm|\.bin)"/g,
        (_, stem, type) => {
          const file = assets.find((name) => name.startsWith(`${stem}-`) && name.endsWith(type));
          return `"./site/assets/${file}"`;
        },
      );
  },
};

/**
 * To import one of Node's modules is to read all of its lazy members, which loads dozens more and
 * costs a small run a tenth of its time. Asking for the module itself reads none.
 * @type {Plugin}
 */
export const lazyBuiltins = {
  name: "lazy-builtins",
  applyToEnvironment: ({ name }) => name === "ssr",
  renderChunk: (code) =>
    code.replace(/^import (?:\* as )?(.+) from ("node:[\w/]+");$/gm, (_, names, module) => {
      return `const ${names.replaceAll(" as ", ": ")} = process.getBuiltinModule(${module});`;
    }),
};

/** @type {Set<string>} */
const bundled = new Set();

/**
 * Notes the packages in each bundle, a worker's too, and writes their notices after the last.
 * @returns {Plugin}
 */
export function notices() {
  return {
    name: "notices",
    generateBundle(_, bundle) {
      for (const file of Object.values(bundle)) {
        const sources = file.type === "chunk" ? file.moduleIds : file.originalFileNames;
        for (const name of sources.flatMap(packagesOf)) bundled.add(name);
      }
    },
    writeBundle() {
      if (this.environment.name !== "ssr") return;
      writeFileSync(join(SITE, "THIRD-PARTY-NOTICES.txt"), noticesText(bundled));
    },
  };
}
