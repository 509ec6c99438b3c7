// The three builds: the engine in WebAssembly, the engine natively for its tests, and the bundles.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { installPackages, runPackage } from "./packages.js";
import { ROOT, run, step } from "./shell.js";
import { findToolchain } from "./toolchain.js";

/** @import { Toolchain } from "./toolchain.js" */

/**
 * Configures build/NAME unless it already has these settings. CMake cannot change compilers in
 * place, so a folder with other settings starts afresh.
 * @param {Toolchain} toolchain
 * @param {string} name
 * @param {[string, ...string[]]} command the program that configures, and its arguments
 * @returns {string} the folder
 */
function configure(toolchain, name, [program, ...settings]) {
  const folder = join(ROOT, "build", name);
  const generator = toolchain.ninja ? ["-G", "Ninja"] : [];
  const args = [
    ...settings,
    ...toolchain.defines,
    "-DGRAPHLOOP_BATCH=ON",
    ...generator,
    "-S",
    ROOT,
    "-B",
    folder,
  ];
  const stamp = join(folder, "settings.json");
  const wanted = JSON.stringify([program, ...args]);
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
    rmSync(folder, { recursive: true, force: true });
    run(program, args, toolchain.env);
    writeFileSync(stamp, wanted);
  }
  return folder;
}

/**
 * @param {Toolchain} toolchain
 * @param {string} folder
 * @param {string[]} [extra]
 * @returns {void}
 */
function compile(toolchain, folder, extra = []) {
  const jobs = String(availableParallelism());
  run(toolchain.cmake, ["--build", folder, "--parallel", jobs, ...extra], toolchain.env);
}

/**
 * Builds the Catch2 tests under the sanitizers.
 * @param {Toolchain} toolchain
 * @returns {string} the folder
 */
export function buildNative(toolchain) {
  const settings = ["-DGRAPHLOOP_TESTS=ON", "-DGRAPHLOOP_SANITIZE=ON", ...toolchain.nativeDefines];
  const folder = configure(toolchain, "native", [toolchain.cmake, ...settings]);
  compile(toolchain, folder);
  return folder;
}

/**
 * Links the module that breaks fixes on purpose, from the objects of the engine.
 * @param {Toolchain} toolchain
 * @returns {void}
 */
export function buildMutants(toolchain) {
  compile(toolchain, join(ROOT, "build", "wasm"), ["--target", "mutants"]);
}

/**
 * Builds the libFuzzer targets under the sanitizers.
 * @returns {string} the folder
 */
export function buildFuzzers() {
  installPackages();
  const toolchain = findToolchain();
  const settings = ["-DGRAPHLOOP_FUZZ=ON", "-DGRAPHLOOP_SANITIZE=ON", ...toolchain.nativeDefines];
  const folder = configure(toolchain, "fuzz", [toolchain.cmake, ...settings]);
  compile(toolchain, folder);
  return folder;
}

/**
 * Installs what is missing, and builds the engine, the command line and the site into dist/.
 * @param {object} [options]
 * @param {boolean} [options.quick] it links a minute sooner, and is larger and slower
 * @param {boolean} [options.install] false if npm has only just installed the packages
 * @returns {Promise<Toolchain>}
 */
export async function buildProduct({ quick = false, install = true } = {}) {
  if (install) installPackages();
  const toolchain = findToolchain();
  await step("Engine (WebAssembly)", () => {
    const folder = configure(toolchain, "wasm", [toolchain.emcmake, toolchain.cmake]);
    compile(toolchain, folder, ["--target", "inspector", quick ? "core" : "core_release"]);
  });
  await step("Library, command line and site", () => {
    rmSync(join(ROOT, "dist"), { recursive: true, force: true });
    const core = join(ROOT, "build", "wasm", quick ? "" : "release", "core.js");
    runPackage("vite", ["build", "--app", "--logLevel", "warn"], { GRAPHLOOP_CORE: core });
    runPackage("tsc", ["--project", "tsconfig.types.json"]);
  });
  return toolchain;
}
