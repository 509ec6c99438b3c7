// The programs that were recorded on real TensorFlow, through the WebAssembly build.
import { readdirSync } from "node:fs";
import { test } from "vitest";
import { ALL_PASSED, conformance } from "./helpers.js";

const inSuite = (folder) => `tests/conformance/${folder}`;
const recorded = readdirSync(inSuite(""), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name)
  .filter((name) => name !== "traps")
  .filter((name) => readdirSync(inSuite(name)).some((file) => file.endsWith(".json")));

const CHECKS = [
  ...recorded.map((folder) => ["run", folder]),
  ...["loops", "control", "function", "training"].map((folder) => [
    "run",
    folder,
    "--backend",
    "eigen",
  ]),
  ...["loops", "reports", "healthy", "sketch"].map((folder) => ["find", folder]),
  ...["loops", "reports"].map((folder) => ["fix", folder]),
  ["project", "projects"],
];

for (const [check, folder, ...flags] of CHECKS) {
  test.concurrent([check, folder, ...flags].join(" "), async ({ expect }) => {
    expect(await conformance(check, inSuite(folder), ...flags)).toMatch(ALL_PASSED);
  });
}

test.concurrent("safe traps", async ({ expect }) => {
  const closing = await conformance("safe", inSuite("traps"));
  const counts = /^safe: (\d+) passed, 0 failed(?:, (\d+) left for --tensorflow)?$/;
  expect(closing).toMatch(counts);
  // A trap that stops running on the engine is no longer judged here, so only a few may.
  const [, passed, left = 0] = closing.match(counts);
  expect(Number(left)).toBeLessThan(passed / 5);
});
