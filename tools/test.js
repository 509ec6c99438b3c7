// `npm test [-- SUITE...]`: builds what is out of date, and runs the usual suites or the named ones.
import { dirname, join } from "node:path";
import { buildMutants, buildNative, buildProduct } from "./lib/builds.js";
import { findChromium } from "./lib/chromium.js";
import { runPackage } from "./lib/packages.js";
import { requireKnown, run, script, step } from "./lib/shell.js";
import { tensorflowPython } from "./lib/tensorflow.js";

/** @type {Record<string, (toolchain: import("./lib/toolchain.js").Toolchain) => unknown>} */
const SUITES = {
  native(toolchain) {
    const folder = buildNative(toolchain);
    const ctest = join(dirname(toolchain.cmake), "ctest");
    run(ctest, ["--test-dir", folder, "--output-on-failure", "--parallel", "2"], toolchain.env);
  },
  node(toolchain) {
    buildMutants(toolchain);
    runPackage("vitest", ["run", "--dir", "tests/node"]);
  },
  async browser() {
    const env = { GRAPHLOOP_CHROMIUM: await findChromium() };
    runPackage("vitest", ["run", "--dir", "tests/browser", "--no-file-parallelism"], env);
  },
  async recipes() {
    const env = { GRAPHLOOP_CHROMIUM: await findChromium() };
    runPackage("vitest", ["run", "--dir", "tests/recipes", "--no-file-parallelism"], env);
  },
  tensorflow() {
    const env = { GRAPHLOOP_TENSORFLOW: tensorflowPython() };
    runPackage("vitest", ["run", "--dir", "tests/tensorflow", "--testTimeout", "3600000"], env);
  },
};

/** The others download a gigabyte or build from nothing, so they run only when named. */
const USUAL_SUITES = ["native", "node", "browser"];

await script(async () => {
  const named = process.argv.slice(2);
  requireKnown(named, SUITES, "suite");
  const toolchain = await buildProduct();
  for (const [name, suite] of Object.entries(SUITES)) {
    if ((named.length > 0 ? named : USUAL_SUITES).includes(name)) {
      await step(`Tests (${name})`, () => suite(toolchain));
    }
  }
});
