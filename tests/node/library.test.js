// The report's `library`: the traces that TensorFlow makes of its own functions.
import { expect, test } from "vitest";
import { check, exportGraph, run, totalNodes } from "../../dist/index.js";
import { graphloop } from "./helpers.js";

const PIPELINES = `import tensorflow as tf
def double(x):
    return x * 2
rows = tf.data.Dataset.range(4).map(double)
@tf.function
def total():
    return tf.data.Dataset.range(4).map(double).reduce(tf.constant(0, tf.int64), tf.add)
`;

test("an outermost trace is listed at the program's line, and one within a trace is not", async () => {
  const report = await run(`${PIPELINES}print(int(total()))`);
  expect(report.stdout).toBe("12\n");
  expect(report.graphs.map(({ name }) => name)).toEqual(["total"]);
  expect(report.library).toMatchObject([
    { name: "Dataset_map_double", line: 4, nodes: 4, inner: 0 },
  ]);
  const [{ nodes, inner }] = report.graphs;
  expect(totalNodes(report)).toBe(nodes + inner + 4);
});

test("in a 1.x graph there are none", async () => {
  expect((await run(PIPELINES, { tf: 1 })).library).toEqual([]);
});

test("they are pictured, exported and counted after the program's own graphs", async () => {
  let pictures;
  await check(`${PIPELINES}total()`, { onPicture: (given) => (pictures = given) });
  expect(pictures).toMatchObject([
    { graph: 0, label: "total" },
    { graph: 1, label: "Dataset_map_double" },
  ]);
  const { graphDef } = await exportGraph(PIPELINES, { format: "pbtxt" });
  expect(new TextDecoder().decode(graphDef)).toContain('op: "Mul"');
  expect(graphloop(["run", "-"], { input: PIPELINES }).stderr).toContain("4 nodes in 1 graph");
});
