// What a verdict rests on, and when a fix is withheld. The traps of tests/conformance hold the
// fixes themselves to other inputs.
import { expect, test } from "vitest";
import { check, fix, run } from "../../dist/index.js";

const TF = "import tensorflow as tf\n";
const statuses = ({ findings }) => findings[0].fixes.map(({ id, status }) => `${id} ${status}`);

test("the usual example is fixed for integers too, though nothing calls it", async () => {
  const { source } = await fix(`${TF}@tf.function
def f(x):
    res = 0
    for i in range(1000):
        res += x + i
    return res
`);
  expect(source).toContain("tf.range(1000)");
  const calls = "print(f(tf.constant(2)).numpy(), f(tf.constant([0.5], tf.float64)).numpy())\n";
  expect((await run(source + calls)).stdout).toBe("501500 [500000.]\n");
});

test("a counter's square does not wrap", async () => {
  const { source } = await fix(`${TF}total = tf.constant(0, tf.float64)
for k in range(1, 30_000_001):
    total = total + 1.0 / (k * k)
print("%.6f" % tf.Session().run(total))
`);
  expect(source).toContain("tf.while_loop");
  expect((await run(source)).stdout).toBe("1.644934\n");
});

test("the name of a symbolic tensor is no result", async () => {
  const source = `${TF}a = tf.ones([2])
for i in range(500):
    a = a * 0.99
print(a)
print(tf.Session().run(a))
`;
  expect(statuses(await check(source, { verify: true }))).toEqual([
    "while-loop verified",
    "variable verified",
    "feed-back verified",
  ]);
});

test("a loop is not hidden by what its list is called", async () => {
  const { findings } = await check(`${TF}grades = [0.5 * k for k in range(5000)]
x = tf.constant(0.0)
for g in grades:
    x = x + g
print(tf.Session().run(x))
`);
  expect(findings.map(({ rule, severity }) => [rule, severity])).toEqual([
    ["unrolled-loop", "warning"],
  ]);
});

test.each([
  [3, "warning", 1],
  [3000, "info", 0],
])("a loop of 32 turns that is run %i times is a %s", async (calls, severity, fixes) => {
  const source = `${TF}@tf.function
def f(x):
    for i in range(32):
        x = tf.tanh(x * 1.1 + 0.1)
    return x
x = tf.ones([8])
for i in range(${calls}):
    x = f(x)
print(x.numpy())
`;
  const [finding] = (await check(source)).findings;
  expect(finding.severity).toBe(severity);
  expect(finding.message.includes("a loop in the graph would take")).toBe(fixes === 0);
  expect((await fix(source)).applied).toHaveLength(fixes);
});

test("a fix for a file of Python 2 is Python 2", async () => {
  const { source } = await fix(`${TF}x = tf.placeholder(tf.float32, [])
feed = {x: 2.0}
sess = tf.Session()
for i in xrange(40):
    print sess.run(x * (i / 3), feed)
`);
  expect(source).toContain("i / 3");
  expect(source).not.toMatch(/\{\*\*|lru_cache|print\(/);
  expect((await run(source)).stdout.split("\n").slice(2, 4)).toEqual(["0.0", "2.0"]);
});

test("the program's own `_` is left alone", async () => {
  const { source } = await fix(`${TF}_ = str.upper
x = tf.constant(1.0)
for i in range(300):
    x = x * 0.99
print(_("x"), round(float(tf.Session().run(x)), 3))
`);
  expect(source).toContain("tf.while_loop");
  expect((await run(source)).stdout).toBe("X 0.049\n");
});

test("a module that the program writes itself gets a finding and no edit", async () => {
  const source = `with open("model.py", "w") as file:
    file.write("${TF.trim()}\\nx = tf.ones([])\\nfor i in range(300):\\n    x = x * 0.9\\n")
${TF}import model
print(tf.Session().run(model.x))
`;
  const { findings } = await check(source, { verify: true });
  expect(findings.map(({ rule, fixes }) => [rule, fixes.length])).toEqual([["unrolled-loop", 0]]);
  expect((await fix(source)).source).toBe(source);
});
