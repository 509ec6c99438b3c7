// What gets pasted: a tf.function that nothing calls, a traceback, and a loop that would never end.
import { describe, expect, test } from "vitest";
import { check, fix, run } from "../../dist/index.js";
import { CHAIN, graphloop } from "./helpers.js";

const summary = ({ findings }) =>
  findings.map((one) => `${one.severity} ${one.rule} ${one.lines[0]}`);

describe("a tf.function that nothing calls", () => {
  const POWER = `@tf.function
def power(x, n):
    result = x
    for _ in range(n):
        result = tf.sin(result) * x
    return result
`;

  test("is traced with example arguments, and gets a verified fix", async () => {
    const report = await check(POWER, { verify: true });
    expect(report).toMatchObject({
      basis: "run",
      example: "power(tf.random.uniform([100, 4]), 100)\n",
    });
    expect(report.graphs.map(({ name }) => name)).toEqual(["power"]);
    expect(report.findings[0].fixes[0]).toMatchObject({ id: "tf-range", status: "verified" });
    expect((await fix(POWER)).source).toBe(POWER.replace("range(n)", "tf.range(max(n, 0))"));
  });

  test("takes the user's example in place of its own", async () => {
    expect((await check(POWER, { example: "power(tf.ones([2]), 70)" })).findings[0].turns).toBe(70);
    expect((await check(POWER, { example: "" })).basis).toBe("sketch");
    expect((await run(POWER)).graphs).toEqual([]);
    const { error } = await check(POWER, { example: "power()" });
    expect(error).toMatchObject({
      type: "TypeError",
      frames: [{ file: "<example>", code: "power()" }],
    });
    const { stdout, stderr } = graphloop(
      ["check", "-", "--verbose", "--example", "power(1.0, 80)"],
      {
        input: POWER,
      },
    );
    expect(stdout).toContain("in 80 turns");
    expect(stderr).toContain("power(1.0, 80)");
  });

  test.each([
    [
      "shapes that fit its variables",
      `W = tf.Variable(tf.ones([7, 5]))
U = tf.Variable(tf.eye(5))
@tf.function
def rnn(inputs, state):
    for t in range(inputs.shape[0]):
        state = tf.tanh(inputs[t] @ W + state @ U)
    return state
`,
    ],
    [
      "its input_signature",
      `@tf.function(input_signature=[tf.TensorSpec([None, 3], tf.float64)])
def smooth(x):
    for _ in range(50):
        x = 0.5 * (x + tf.reduce_mean(x))
    return x
`,
    ],
    [
      "an instance of its class",
      `class Decay(tf.Module):
    def __init__(self, steps, rate):
        self.steps, self.rate = steps, tf.Variable(rate)
    @tf.function
    def __call__(self, x):
        for _ in range(self.steps):
            x = x - self.rate * x
        return x
`,
    ],
  ])("is given %s", async (_, source) => {
    expect((await fix(source)).applied).toMatchObject([{ id: "tf-range", status: "verified" }]);
  });

  test("is sketched if no arguments will do", async () => {
    const report = await check(POWER.replace("tf.sin", "model"));
    expect(report.example).toBeUndefined();
    expect([report.basis, report.error]).toEqual(["sketch", null]);
  });
});

describe("a pasted message", () => {
  const traceback = (call, error) => `Traceback (most recent call last):
  File "train.py", line 31, in <module>
    ${call}
  File "/usr/lib/python3/site-packages/tensorflow/python/framework/ops.py", line 2967, in check
    raise problem
${error}
`;
  const TOO_LARGE = "ValueError: GraphDef cannot be larger than 2GB.";
  const RETRACING =
    "WARNING:tensorflow:5 out of the last 5 calls to <function step at 0x7f4c> triggered tf.function retracing. Tracing is expensive\n";

  test.each([
    [TOO_LARGE, "warning op-in-loop 1"],
    ["GraphDef cannot be larger than 2GB", "warning op-in-loop 1"],
    [traceback("saver.save(sess, path)", TOO_LARGE), "warning op-in-loop 6"],
    [traceback("ds = Dataset.from_tensor_slices(x)", TOO_LARGE), "warning large-constant 6"],
    [
      traceback(
        "w = tf.Variable(x)",
        "ValueError: Cannot create a tensor proto whose content is larger than 2GB.",
      ),
      "warning large-constant 6",
    ],
    [
      "google.protobuf.message.DecodeError: Error parsing message with type 'tensorflow.GraphDef'",
      "warning op-in-loop 1",
    ],
    [
      `---------------------------------------------------------------------------
RuntimeError                              Traceback (most recent call last)
<ipython-input-7-90b4> in <module>()
----> 5     print(sess.run(w * 2))

RuntimeError: Graph is finalized and cannot be modified.`,
      "warning op-in-loop 6",
    ],
    [
      `WARNING: Large unrolled loop detected. Did you mean to use a TF loop? The following ops were created after iteration 3002: (<tf.Operation 'mul_3000' type=Mul>,)
See the reference for more.
Location:
  File "train.py", line 9, in <module>
    f(x)

  File "train.py", line 5, in f
    x = x * 2`,
      "warning unrolled-loop 1",
    ],
    [RETRACING + RETRACING, "warning retracing 1"],
    [
      `2019-06-12 09:30:00.1: W tensorflow/core/framework/op_kernel.cc:1401] OP_REQUIRES failed: Resource exhausted: OOM when allocating tensor with shape[64,4096]
\t [[{{node MatMul_9120}}]]
Hint: If you want to see a list of allocated tensors, it's an option.`,
      "info op-in-loop 1",
    ],
  ])("is answered with its rule: %#", async (text, answer) => {
    const report = await check(text);
    expect([report.error, summary(report)]).toEqual([null, [answer]]);
    expect(report.findings[0]).toMatchObject({ quoted: true, fixes: [] });
  });

  test("is traced to the fault in the code around it, and survives the fix", async () => {
    const message = traceback("print(tf.Session().run(level)[0])", TOO_LARGE);
    const after = await check(`${CHAIN}\nIt's dying with this:\n${message}`);
    expect(summary(after)).toEqual(["warning unrolled-loop 5", "info unrolled-loop 14"]);
    expect(after.findings[1].message).toBe("The fault on line 5 explains this message.");
    const { source, applied } = await fix(message + CHAIN);
    expect(applied).toHaveLength(1);
    expect(source.startsWith(message)).toBe(true);
  });

  test("is only skipped if it is about something else, and is not seen in a string", async () => {
    const other = await check(traceback("f()", "KeyError: 'x'"));
    expect(other).toMatchObject({ findings: [], inconclusive: "there is no code to check" });
    const quoting = await run(`# ${TOO_LARGE}\nprint("""\n${TOO_LARGE}""")\n`);
    expect(quoting).toMatchObject({ findings: [], stdout: `\n${TOO_LARGE}\n` });
  });
});

test("a sketch finds a fault in a module that the real run never got to import", async () => {
  const files = { "model.py": CHAIN };
  const { basis, findings } = await check("import camera\nimport model\n", { files });
  expect(basis).toBe("sketch");
  expect(findings[0].locations[0]).toMatchObject({ file: "model.py", line: 5 });
});

test("a loop of 10^9 turns is ended long before the limit, and gets a verified fix", async () => {
  const source = CHAIN.replace("594", "10**9");
  const { error, findings } = await check(source, { verify: true });
  expect(error.message).toContain("the 1,000,000,000 turns of the loop on line 4 would pass");
  expect(findings[0].turns).toBeLessThan(1e6);
  expect(findings[0].fixes[0]).toMatchObject({
    id: "while-loop",
    status: "verified",
    after: { turns: 100 },
  });
});
