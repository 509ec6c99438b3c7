// What the tests of saved graphs share, here and against TensorFlow.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { run } from "../../dist/index.js";

/** As tests/tensorflow/saved_graphs.py notes them. */
export function figuresOf({ graphs: [{ nodes, inner, bytes, ops }], findings }) {
  const warnings = findings.filter(({ severity }) => severity !== "info");
  return { nodes, inner, bytes, ops, warnings: warnings.map(({ rule, turns }) => [rule, turns]) };
}

/** `folder` is what tests/tensorflow/frozen_graphs.py wrote. */
export async function expectFrozenGraphsToRun(folder, backend) {
  const results = Object.entries(JSON.parse(readFileSync(join(folder, "results.json"), "utf8")));
  expect(results).not.toEqual([]);
  for (const [name, [given, wanted]] of results) {
    const source = `import tensorflow as tf
tf.import_graph_def(tf.GraphDef.FromString(open("frozen.pb", "rb").read()), name="")
print(tf.Session().run("y:0", {"x:0": ${JSON.stringify(given)}}).ravel().tolist())`;
    const files = { "frozen.pb": readFileSync(join(folder, `${name}.pb`)) };
    const { error, stdout } = await run(source, { files, backend });
    expect(error, name).toBeNull();
    expect(JSON.parse(stdout), name).toEqual(wanted.map((value) => expect.closeTo(value, 5)));
  }
}
