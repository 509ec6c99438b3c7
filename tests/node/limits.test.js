// Runaway programs end cleanly, keep what was found, and leave the engine as it was.
import { expect, test } from "vitest";
import { check, engineBytes, fix, run } from "../../dist/index.js";
import { CHAIN, graphloop } from "./helpers.js";

const SHARED = "a = b = (0,)\nfor i in range(60): a, b = (a, a), (b, b)\n";
const FOREVER = "tf.while_loop(lambda i: i >= 0, lambda i: (i * 1,), (x,))";

async function expectEnd(source, limits, error) {
  expect((await run(source, { limits })).error).toMatchObject(error);
  expect((await run("print(6 * 7)")).stdout).toBe("42\n");
}

test.each([
  "while True: pass",
  "while True:\n  try:\n    while True: pass\n  except BaseException: pass",
  "sum(range(10**12))",
  "import re\nre.match('(a+)+b', 'a' * 100)",
  "x = 2**500000 - 1\nwhile True: x * x",
  "items = [0] * 10**6\nwhile True: 1 in items",
  "'a' * 10**6 + 'b' in 'a' * 10**7",
  `${SHARED}a == b`,
  `${SHARED}hash(a)`,
  `${SHARED}repr(a)`,
  `x = 0\ntf.Session().run(${FOREVER})`,
  `tf.function(lambda x: ${FOREVER})(tf.constant(0))`,
  `for y in tf.data.Dataset.range(1).map(lambda x: ${FOREVER}[0]): y.numpy()`,
  "for y in tf.data.Dataset.range(10**12).filter(lambda x: x < 0): y.numpy()",
  "a = np.ones((5000, 5000), 'float32')\na @ a @ a",
  "tf.linalg.inv(tf.eye(4000)).numpy()",
  "tf.nn.max_pool(tf.ones((1, 1000, 1000, 1)), 900, 1, 'SAME').numpy()",
])("the time limit ends %j", (source) =>
  expectEnd(source, { seconds: 0.3 }, { type: "LimitError", limit: "time" }),
);

test.each([
  "tf.Session().run(tf.ones([10**6, 10**6]))",
  "tf.ones([10**6, 10**6]).numpy()",
  "np.zeros((10**6, 10**6))",
  "'x' * 10**12",
  "'x'.ljust(10**12)",
  "[0] * 10**12",
  "list(range(10**12))",
  "text = 'x'\nwhile True: text += text",
  "items = [0]\nwhile True: items += items",
  "file = open('log', 'w')\nwhile True: file.write('x' * 10**6)",
  "import sys\nsys.setrecursionlimit(10**9)\ndef f(): f()\nf()",
])("the memory limit ends %j", (source) =>
  expectEnd(source, { memoryBytes: 24 * 2 ** 20 }, { type: "LimitError", limit: "memory" }),
);

test.each([
  ["def f(): f()\nf()", "RecursionError", "recursion depth"],
  ["a = []\na.append(a)\nnp.array(a)", "ValueError", "up to 8 dimensions"],
  ["a = []\nfor i in range(10**5): a = [a]\nprint(a)", "RecursionError", "recursion depth"],
  ["10**10**10", "OverflowError", "limit is 1048576 bits"],
  [`${"(".repeat(10_000)}1${")".repeat(10_000)}`, "SyntaxError", "too many nested"],
  [`${"-".repeat(20_000)}1`, "SyntaxError", "nested too deeply"],
  [`x${".y".repeat(20_000)}`, "SyntaxError", "nested too deeply"],
  ["while True: print('x' * 10**7)", "LimitError", "output limit of 16 MB"],
  [`# ${"x".repeat(2 ** 23)}`, "LimitError", "source limit of 8.0 MB"],
])("case %# meets a limit at its default", (source, type, message) =>
  expectEnd(
    source,
    {},
    {
      type,
      message: expect.stringContaining(message),
    },
  ),
);

test.each([
  ["time", "0.1", "while True: pass"],
  ["memory", "1", "'x' * 2**21"],
  ["node", "100", CHAIN],
  ["output", "0.001", "print('x' * 2000)"],
  ["source", "0.0001", CHAIN],
])("--%s-limit %s is met, and named as the way out", (name, value, input) => {
  const { status, stderr } = graphloop(["run", "-", `--${name}-limit`, value], { input });
  expect([status, stderr]).toEqual([2, expect.stringContaining(`raise --${name}-limit`)]);
});

test("no flag is offered where raising it would not help", () => {
  const input = "'x' * 10**12";
  const { status, stderr } = graphloop(["run", "-", "--memory-limit", "Infinity"], { input });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/out of memory\n$/)]);
});

test("--recursion-limit lets a program go deeper", () => {
  const input = "def depth(n): return n and 1 + depth(n - 1)\nprint(depth(5000))";
  expect(graphloop(["run", "-"], { input }).stderr).toContain("--recursion-limit");
  expect(graphloop(["run", "-", "--recursion-limit", "6000"], { input }).stdout).toBe("5000\n");
});

test("a traceback that has lost its middle does not claim to have counted it", () => {
  const input = "def f(): f()\nf()";
  const endOf = (...flags) => graphloop(["run", "-", ...flags], { input }).stderr;
  expect(endOf()).toMatch(/repeated 99\d more times/);
  expect(endOf("--recursion-limit", "9000")).toContain("repeated at least 1996 more times");
});

const indented = (levels) =>
  Array.from({ length: levels }, (_, level) => `${" ".repeat(level)}if 1:\n`).join("") +
  `${" ".repeat(levels)}print(1)`;

test.each([
  ["brackets", `print(${"(".repeat(399)}1${")".repeat(399)})`, "too many nested parentheses"],
  ["indentation", indented(200), "too many levels of indentation"],
  ["signs", `print(${"-".repeat(1990)}1)`, "nested too deeply"],
  ["sums", `print(1${" + 0".repeat(1990)})`, "nested too deeply"],
  ["conditionals", `print(${"0 if 0 else ".repeat(1990)}1)`, "nested too deeply"],
  ["clauses", `print(*[1${" for i in 'a'".repeat(1990)}])`, "nested too deeply"],
])("the stack holds %s at the highest nesting limit", async (_, source, message) => {
  expect((await run(source)).error.message).toContain(message);
  const report = await check(source, { limits: { nesting: 2000 } });
  expect(report).toMatchObject({ error: null, stdout: "1\n" });
});

test("the nesting limit has a ceiling", async () => {
  const source = `${"-".repeat(2001)}1`;
  await expectEnd(source, { nesting: Infinity }, { type: "SyntaxError" });
  await expect(run(source, { limits: { nesting: 2001 } })).rejects.toThrow("up to 2000");
  const { status, stderr } = graphloop(["run", "-", "--nesting-limit", "2001"], { input: source });
  expect([status, stderr]).toEqual([2, expect.stringContaining("at most 2000")]);
});

test.each([
  ["nesting", "1500", indented(150)],
  ["integer", "3000000", "print(1 << 2**21 >> 2**21)"],
])("--%s-limit %s lets a program go further", (name, value, input) => {
  const { status, stderr } = graphloop(["run", "-"], { input });
  expect([status, stderr]).toEqual([1, expect.stringContaining(`--${name}-limit`)]);
  expect(graphloop(["run", "-", `--${name}-limit`, value], { input }).stdout).toBe("1\n");
});

test.each([
  ["10**10**8", { seconds: 0.3 }, "time"],
  ["int('f' * 10**7, 16)", { seconds: 0.3 }, "time"],
  ["1 << 10**12", {}, "memory"],
  ["1 << 2**37", { memoryBytes: Infinity }, "memory"],
])("with no limit on integers, %j meets another", (source, limits, limit) =>
  expectEnd(source, { ...limits, integerBits: Infinity }, { type: "LimitError", limit }),
);

test("a loop of 10^9 turns gets its diagnosis and its fix", async () => {
  const source = CHAIN.replace("594", "10**9");
  const limits = { nodes: 2000, seconds: 6 };
  const { error, findings, lineCosts } = await check(source, { limits, verify: true });
  expect(error.limit).toBe("nodes");
  expect(lineCosts.find(({ line }) => line === 5).nodes).toBeGreaterThan(1900);
  expect(findings).toMatchObject([{ rule: "unrolled-loop", lines: [5, 4] }]);
  expect(findings[0].fixes[0]).toMatchObject({ id: "while-loop", status: "verified" });
});

test("a source that is too long comes back from fix as it was", async () => {
  const report = await fix(CHAIN, { limits: { sourceBytes: 10 } });
  expect(report).toMatchObject({ ending: "limit", error: { limit: "source" }, source: CHAIN });
});

test("1,000 runs leave the engine's memory flat", async () => {
  const cycles = `class Node: pass
a, b = Node(), Node()
a.other, b.other, a.method = b, a, lambda: a
def held():
    try: yield a
    finally: pass
a.generator = held(); next(a.generator)
`;
  const session = `${cycles}a.session = tf.Session(); a.value = a.session.run(tf.ones([500]) * 2)\n`;
  const plain = [cycles, `${cycles}1 / 0`, "def f(): f()\nf()", "x = (", `${cycles}'x' * 10**12`];
  const heavy = [
    () => run(`${session}a.session.run(tf.placeholder(tf.float32))`),
    () => run(`${cycles}a.f = tf.function(lambda x: a.other and x + 1); a.f(tf.constant(1))`),
    () => run(`${session}while True: pass`, { signal: AbortSignal.timeout(100) }),
    () => check("import gym\nwhile gym.step(): tf.Session().run(tf.add(1, 2))"),
    () => fix(CHAIN.replace("594", "30")),
  ];
  const round = async () => {
    for (const job of heavy) await job();
    for (let i = 0; i < 95; i++) await run(plain[i % plain.length]);
  };
  await round();
  const before = await engineBytes();
  for (let i = 0; i < 10; i++) await round();
  expect((await engineBytes()) - before).toBeLessThan(1000);
});
