// The JavaScript API over Python source.
import { expect, test } from "vitest";
import { check, exportGraph, run } from "../../dist/index.js";
import { CHAIN } from "./helpers.js";

test("progress brings the output and the totals, and a signal keeps the findings", async () => {
  const stopper = new AbortController();
  let printed = "";
  const report = await check(`print("é")\n${CHAIN.replace("594", "10**9")}`, {
    signal: stopper.signal,
    onProgress({ nodes, stdout }) {
      printed += stdout;
      if (nodes > 1000) stopper.abort();
    },
  });
  expect([printed, report.ending, report.findings[0].lines[0]]).toEqual(["é\n", "stopped", 6]);
  expect(await run("print(1)", { signal: stopper.signal })).toMatchObject({ stdout: "" });
});

test("jobs run side by side, and an endless one holds up no other", async () => {
  const stopper = new AbortController();
  const endless = run("x = 1\nwhile True: pass", { signal: stopper.signal });
  expect((await run("print('x' in globals())")).stdout).toBe("False\n");
  stopper.abort();
  expect((await endless).ending).toBe("stopped");
});

test("files are given whole, or on demand", async () => {
  const source = "import model\nprint(model.size, open('data/a.txt').read())";
  const files = { "model.py": "size = 3", "data/a.txt": Uint8Array.of(65) };
  const onDemand = { read: (path) => files[path], list: () => undefined };
  for (const given of [files, onDemand]) {
    expect((await run(source, { files: given })).stdout).toBe("3 A\n");
  }
});

test("a callback's exception rejects the call, and the next call works", async () => {
  const fail = () => {
    throw new RangeError("mine");
  };
  await expect(run("import a", { files: { read: fail, list: fail } })).rejects.toThrow("mine");
  await expect(run("import a", { files: { read: async () => "", list: fail } })).rejects.toThrow(
    "files.read must give",
  );
  await expect(run("", { onProgress: fail })).rejects.toThrow("mine");
  expect((await run("print('\ud800')")).stdout).toBe("\uFFFD\n");
});

test.each([
  [undefined, {}, "source must be a string, not undefined"],
  [Buffer.from(""), {}, "source must be a string"],
  ["", { tf: "2" }, 'tf must be one of 1, 2, "auto", not "2"'],
  ["", { args: [1] }, "args must be an array of strings"],
  ["", { files: new Map() }, "files must be"],
  ["", { limits: { seconds: 0 } }, "limits.seconds must be a positive number, not 0"],
  ["", { limits: { time: 1 } }, 'must be one of "seconds"'],
  ["", { graph: -1 }, "graph must be a whole number"],
])("bad argument %# is a TypeError", async (source, options, message) => {
  await expect(run(source, options)).rejects.toMatchObject({
    name: "TypeError",
    message: expect.stringContaining(message),
  });
});

test("Infinity lifts every limit", async () => {
  const names =
    "seconds memoryBytes nodes outputBytes sourceBytes recursion nesting integerBits".split(" ");
  const limits = Object.fromEntries(names.map((name) => [name, Infinity]));
  expect((await run(CHAIN, { limits })).stdout).toBe("0.5519545\n");
});

test("any one of many graphs can be drawn, with its loop folded", async () => {
  const source = `for size in range(20):
    with tf.Graph().as_default():
        for step in range(30 + size): tf.no_op()`;
  expect((await exportGraph(source, { format: "svg", graph: 0 })).svg).toContain("× 30");
  const missing = await exportGraph(source, { format: "svg", graph: 20 });
  expect([missing.svg, missing.error.type]).toEqual([undefined, "IndexError"]);
});
