// A profile is plain data: written out and read back, with its run gone, it gives the same findings
// and the same fixes. tests/mutants/round_trip.cpp does the writing.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import createModule from "../../build/wasm/mutants.js";
import { treesOf } from "../../tools/lib/packs.js";

const trees = ["python", "modules"].flatMap(treesOf);
const { roundTrip } = await createModule({
  wasmBinary: readFileSync("build/wasm/mutants.wasm"),
  readTree: (path) => trees.find((one) => one.path === path).tree,
});

const programs = ["loops", "reports", "healthy"].flatMap((folder) =>
  readdirSync(`tests/conformance/${folder}`)
    .filter((name) => /(?<!-fixed)\.tf[12]\.py$/.test(name))
    .map((name) => `tests/conformance/${folder}/${name}`),
);

test.each(programs)("%s", (path) => {
  const source = readFileSync(path, "utf8");
  const [before, after] = JSON.parse(roundTrip(source));
  if (source.includes("# bloat")) expect(before.findings.length).toBeGreaterThan(0);
  expect(after).toEqual(before);
});
