// The graph builder for JavaScript.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test, vi } from "vitest";
import { createGraph, engineBytes, GraphError, run } from "../../dist/index.js";

async function newGraph(options) {
  const graph = await createGraph(options);
  onTestFinished(() => graph[Symbol.dispose]());
  return graph;
}
const numbers = async (pending) => Array.from((await pending).data);
const counter = (graph) => graph.constant(0, { dtype: "int32" });

test("ops compute, from constants and feeds", async () => {
  const graph = await newGraph();
  const x = graph.placeholder("float32", [null, 2], { name: "x" });
  const y = x.matmul([[1], [10]]).add(0.5);
  expect([x.name, y.name, y.dtype, y.shape]).toEqual(["x:0", "AddV2:0", "float32", [null, 1]]);
  const rows = JSON.parse("[[1, 2], [3, 4]]");
  const [all, total, columns] = await graph.run([y, y.sum(), x.mean(0)], { feeds: [[x, rows]] });
  expect(all).toEqual({ dtype: "float32", shape: [2, 1], data: Float32Array.of(21.5, 43.5) });
  expect([total.shape, ...total.data, ...columns.data]).toEqual([[], 65, 2, 3]);
  expect(await numbers(graph.run(y.neg(), { feeds: new Map([[y, all]]) }))).toEqual([-21.5, -43.5]);
});

test.each([
  ["add", [2], [6, 11]],
  ["sub", [2], [2, 7]],
  ["mul", [2], [8, 18]],
  ["div", [2], [2, 4.5]],
  ["pow", [2], [16, 81]],
  ["less", [5], [1, 0]],
  ["greater", [5], [0, 1]],
  ["equal", [4], [1, 0]],
  ["abs", [], [4, 9]],
  ["square", [], [16, 81]],
  ["sqrt", [], [2, 3]],
  ["exp", [], [Math.exp(4), Math.exp(9)]],
  ["log", [], [Math.log(4), Math.log(9)]],
  ["tanh", [], [Math.tanh(4), Math.tanh(9)]],
  ["reshape", [[-1, 1]], [4, 9]],
  ["cast", ["int64"], [4, 9]],
])("%s", async (method, args, wanted) => {
  const graph = await newGraph();
  const got = await numbers(graph.run(graph.constant(Float64Array.of(4, 9))[method](...args)));
  expect(got.map(Number)).toEqual(wanted.map((number) => expect.closeTo(number, 9)));
});

test("any op can be named, with attributes and several outputs", async () => {
  const graph = await newGraph();
  const grid = graph.constant([1, 2, 3, 4], { dtype: "int32", shape: [2, 2] });
  const [, right] = graph.op("Unpack", [grid], { attrs: { num: 2, axis: 1 } });
  expect(await numbers(graph.run(right.div(3)))).toEqual([0, 1]);
  const unranked = graph.placeholder("int64");
  const feeds = [[unranked, [[2n ** 60n], [1]]]];
  expect(await numbers(graph.run(unranked.sum(), { feeds }))).toEqual([2n ** 60n + 1n]);
});

test("a variable keeps its value between runs, which take turns", async () => {
  const graph = await newGraph();
  const total = graph.variable(1, { shape: [2] });
  const step = total.assignAdd([1, 2]);
  const [first] = await Promise.all([graph.run(step), graph.run(step)]);
  const later = graph.variable(10);
  expect([...first.data, ...(await numbers(graph.run(total.add(later))))]).toEqual([2, 3, 13, 15]);
});

test.each(["eigen", "wasm"])(
  "whileLoop on %s stays small, where a loop in JavaScript grows",
  async (backend) => {
    const graph = await newGraph({ backend });
    const rate = graph.variable(0.999);
    const [, looped] = graph.whileLoop(
      (i) => i.less(1000),
      (i, level) => [i.add(1), level.mul(rate)],
      [counter(graph), graph.constant([1, 2])],
    );
    const before = graph.counts;
    let unrolled = graph.constant([1, 2]);
    for (let turn = 0; turn < 1000; turn++) unrolled = unrolled.mul(rate);
    expect(before.nodes).toBeLessThan(30);
    expect(graph.counts).toMatchObject({ nodes: before.nodes + 1001, ops: { Mul: 1001 } });
    expect(graph.toGraphDef()).toHaveLength(graph.counts.graphBytes);
    const [a, b] = await graph.run([looped, unrolled]);
    expect(a).toEqual(b);
    expect(a.data[0]).toBeCloseTo(0.999 ** 1000, 4);
  },
);

test("nested loops make the nodes that Python's make", async () => {
  const graph = await newGraph();
  const inner = (i, sum) =>
    graph.whileLoop(
      (j) => j.less(i),
      (j, partial) => [j.add(1), partial.add(j)],
      [counter(graph), sum],
    )[1];
  const [, sum] = graph.whileLoop(
    (i) => i.less(6),
    (i, partial) => [i.add(1), inner(i, partial)],
    [counter(graph), counter(graph)],
  );
  const { stdout, graphs } = await run(`import tensorflow as tf
inner = lambda i, s: tf.while_loop(lambda j, p: j < i, lambda j, p: (j + 1, p + j), (0, s))[1]
print(tf.Session().run(tf.while_loop(lambda i, s: i < 6, lambda i, s: (i + 1, inner(i, s)), (0, 0))[1]))`);
  expect(await numbers(graph.run(sum))).toEqual([Number(stdout)]);
  expect(graph.counts.ops).toEqual(graphs[0].ops);
});

test.each([
  ["Every row along axis 1 must have 1", (g) => g.constant([[1], [2, 3]])],
  ["A tensor of int32 cannot hold 1.5", (g) => counter(g).add(1.5)],
  ["A tensor of uint8 cannot hold 300", (g) => g.constant(300, { dtype: "uint8" })],
  ['A tensor of float32 cannot hold "1"', (g) => g.constant(["1"])],
  ["needs 4 elements, not 3", (g) => g.constant([1, 2, 3], { shape: [2, 2] })],
  ["The dtype must be one of", (g) => g.placeholder("float")],
  ["A shape must be an array", (g) => g.placeholder("float32", [-3])],
  ["not a valid node name", (g) => g.constant(1, { name: "a b" })],
  ["Mull", (g) => g.op("Mull", [1, 2])],
  ["Mul has no attribute axis", (g) => g.op("Mul", [1, 2], { attrs: { axis: 0 } })],
  ["must be of type bool", (g) => g.op("Sum", [1], { attrs: { keep_dims: "yes" } })],
  ["Dimensions must be equal", (g) => g.constant([1, 2]).add([1, 2, 3])],
  ["int32", (g) => g.constant(1).add(counter(g))],
  ["another graph", async (g) => g.constant(1).add((await newGraph()).constant(1))],
  ["must feed a value", (g) => g.run(g.placeholder("float32"))],
  ["must return a tensor of bool", (g) => g.whileLoop(() => true, null, [counter(g)])],
  [
    "must return an array of 1",
    (g) =>
      g.whileLoop(
        (i) => i.less(3),
        (i) => i,
        [counter(g)],
      ),
  ],
  ["outside whileLoop", (g) => g.whileLoop(() => g.variable(1), null, [counter(g)])],
  [
    "Cannot feed a value of shape [3]",
    (g) => {
      const x = g.placeholder("float32", [2]);
      return g.run(x, { feeds: [[x, [1, 2, 3]]] });
    },
  ],
  ["memory limit", (g) => g.run(g.op("Fill", [g.constant([1e6, 1e6], { dtype: "int32" }), 1])[0])],
])("says %j, and the graph goes on working", async (message, misuse) => {
  const graph = await newGraph();
  await expect(async () => misuse(graph)).rejects.toThrow(message);
  const doubled = graph.constant(21, { name: "after" }).mul(2);
  expect([doubled.name, ...(await numbers(graph.run(doubled)))]).toEqual([
    expect.stringMatching(/^Mul/),
    42,
  ]);
});

test("an endless loop ends with its signal, or with its graph", async () => {
  const graph = await newGraph();
  let inside;
  const [endless] = graph.whileLoop(
    (i) => i.less(1),
    (i) => {
      inside = i.mul(1);
      return [inside];
    },
    [counter(graph)],
  );
  await expect(graph.run(inside)).rejects.toThrow("inside a loop");
  const signal = AbortSignal.timeout(30);
  await expect(graph.run(endless, { signal })).rejects.toHaveProperty("name", "TimeoutError");
  const running = graph.run(endless);
  setTimeout(() => graph.dispose(), 30);
  await expect(running).rejects.toThrow(GraphError);
  expect(() => graph.counts).toThrow("disposed");
});

test("memory comes back when a graph is disposed of, or forgotten", async () => {
  const large = async () => (await createGraph()).constant(1, { shape: [2 ** 20] }).graph;
  const level = (await engineBytes()) + 2 ** 20;
  const graph = await large();
  expect(await engineBytes()).toBeGreaterThan(level);
  graph[Symbol.dispose]();
  expect(await engineBytes()).toBeLessThan(level);

  await large().then(() => {});
  setFlagsFromString("--expose-gc");
  await vi.waitFor(async () => {
    runInNewContext("gc")();
    expect(await engineBytes()).toBeLessThan(level);
  }, 30_000);
});
