// The programs that were recorded on real TensorFlow, through the WebAssembly build.
import { readdirSync } from "node:fs";
import { test } from "vitest";
import { ALL_PASSED, conformance } from "./helpers.js";

const inSuite = (folder) => `tests/conformance/${folder}`;
const recorded = readdirSync(inSuite(""), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name)
  .filter((name) => readdirSync(inSuite(name)).some((file) => file.endsWith(".json")));

const CHECKS = [
  ...recorded.map((folder) => ["run", folder]),
  ...["loops", "control", "function"].map((folder) => ["run", folder, "--backend", "eigen"]),
  ...["loops", "reports", "healthy", "sketch"].map((folder) => ["find", folder]),
  ["fix", "loops"],
];

for (const [check, folder, ...flags] of CHECKS) {
  test.concurrent([check, folder, ...flags].join(" "), async ({ expect }) => {
    expect(await conformance(check, inSuite(folder), ...flags)).toMatch(ALL_PASSED);
  });
}
