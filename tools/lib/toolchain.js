// Finds or installs Emscripten and CMake: from PATH, else conda-forge, else the official emsdk.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { cacheFolder, condaPrefix, findConda } from "./conda.js";
import { outputOf, run, SetupError, which } from "./shell.js";

const EMSCRIPTEN = "4.0.9";
const OLDEST_CMAKE = "3.25.0";

/**
 * @typedef {object} Toolchain
 * @property {string} emcmake
 * @property {string} cmake
 * @property {boolean} ninja whether Ninja is on the toolchain's PATH
 * @property {Record<string, string>} env
 * @property {string[]} defines CMake settings for every build
 * @property {string[]} nativeDefines CMake settings for a native build
 */

/**
 * Whether the first version number in some text is at least `oldest`.
 * @param {string | undefined} text
 * @param {string} oldest
 * @returns {boolean}
 */
export function isAtLeast(text, oldest) {
  const found = text?.match(/\d+\.\d+\.\d+/)?.[0];
  return found !== undefined && found.localeCompare(oldest, "en", { numeric: true }) >= 0;
}

/** @returns {boolean} */
const hasCmake = () => isAtLeast(outputOf("cmake", ["--version"]), OLDEST_CMAKE);

/**
 * An Emscripten beside the machine's own CMake and C++ compiler.
 * @param {string} emcmake
 * @returns {Toolchain}
 */
function withSystemTools(emcmake) {
  const ninja = which("ninja") !== undefined;
  return { emcmake, cmake: "cmake", ninja, env: {}, defines: [], nativeDefines: [] };
}

/** @returns {Toolchain | undefined} */
function fromPath() {
  const emcc = which("emcc");
  if (!emcc || !hasCmake() || !isAtLeast(outputOf(emcc, ["--version"]), EMSCRIPTEN)) return;
  return withSystemTools(join(dirname(emcc), "emcmake"));
}

/** @returns {Toolchain | undefined} */
function fromConda() {
  if (!findConda()) return;
  const prefix = condaPrefix("toolchain", [
    `emscripten=${EMSCRIPTEN}`,
    "eigen=5.0.1",
    "catch2=3",
    "compiler-rt=21",
    "cmake",
    "ninja",
  ]);
  // That Emscripten is packaged with Binaryen 117, whose wasm-opt rejects the flags it is given.
  const binaryen = condaPrefix("binaryen", ["binaryen=121"]);
  const bin = join(prefix, "bin");
  return {
    emcmake: join(bin, "emcmake"),
    cmake: join(bin, "cmake"),
    ninja: true,
    env: {
      PATH: `${bin}${delimiter}${process.env.PATH}`,
      CONDA_PREFIX: prefix,
      EM_BINARYEN_ROOT: binaryen,
    },
    defines: [`-DGRAPHLOOP_PREFIX=${prefix}`],
    nativeDefines: [
      `-DCMAKE_C_COMPILER=${join(bin, "clang")}`,
      `-DCMAKE_CXX_COMPILER=${join(bin, "clang++")}`,
      ...(process.platform === "linux" ? ["-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld"] : []),
    ],
  };
}

/** @returns {Toolchain} */
function fromEmsdk() {
  const missing = [
    ...["git", "python3"].filter((name) => !which(name)),
    ...(hasCmake() ? [] : [`CMake ${OLDEST_CMAKE} or later`]),
  ];
  if (missing.length > 0) {
    throw new SetupError(
      `Installing Emscripten with emsdk needs ${missing.join(" and ")}. Install that, or put ` +
        "micromamba on PATH (https://mamba.readthedocs.io), which brings everything.",
    );
  }
  const folder = join(cacheFolder(), `emsdk-${EMSCRIPTEN}`);
  const finished = join(folder, ".finished");
  if (!existsSync(finished)) {
    console.log(`Installing Emscripten ${EMSCRIPTEN} into ${folder}. This happens once.`);
    rmSync(folder, { recursive: true, force: true });
    const repository = "https://github.com/emscripten-core/emsdk.git";
    run("git", ["clone", "--depth", "1", "--branch", EMSCRIPTEN, repository, folder]);
    for (const verb of ["install", "activate"]) run(join(folder, "emsdk"), [verb, EMSCRIPTEN]);
    writeFileSync(finished, "");
  }
  return withSystemTools(join(folder, "upstream", "emscripten", "emcmake"));
}

/** @returns {Toolchain} */
export function findToolchain() {
  if (process.platform === "win32") {
    throw new SetupError("Building graphloop needs Linux or macOS. On Windows, use WSL.");
  }
  return fromPath() ?? fromConda() ?? fromEmsdk();
}
