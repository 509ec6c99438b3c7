// The recordings of training, on a V8 whose products use multiply-add. It may have to be installed.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { currentNode } from "../../tools/lib/current-node.js";
import { ALL_PASSED } from "../node/helpers.js";

test("training agrees with TensorFlow under relaxed SIMD", { timeout: 600_000 }, () => {
  const command = ["tests/conformance/check.mjs", "run", "training"];
  const { stdout, stderr } = spawnSync(currentNode(), command, { encoding: "utf8" });
  expect((stderr + stdout).trim()).toMatch(ALL_PASSED);
});
