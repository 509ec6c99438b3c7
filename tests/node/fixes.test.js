// Each program in tests/fixes has a .snap beside it: its findings, and each fix with its verdict
// and its diff. Run vitest with --update to write them, and read what changed.
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { diffArrays } from "diff";
import { expect, test } from "vitest";
import { applyEdits, check, fix, rules } from "../../dist/index.js";

const FOLDER = "tests/fixes";
const filesEnding = (ending) => readdirSync(FOLDER).filter((name) => name.endsWith(ending));
const read = (name) => readFileSync(`${FOLDER}/${name}`, "utf8");

/** Every line of both texts, marked " ", "-" or "+". */
function wholeDiff(before, after) {
  const lines = (text) => text.replace(/\n$/, "").split("\n");
  return diffArrays(lines(before), lines(after))
    .flatMap(({ added, removed, value }) =>
      value.map((line) => (added ? `+${line}` : removed ? `-${line}` : line && ` ${line}`)),
    )
    .join("\n");
}

function describeFix({ id, status, title, checks, reason, edits }, source) {
  const fixed = applyEdits(source, edits);
  const evidence = status === "verified" ? checks.map(({ name }) => name).join("; ") : reason;
  return `\n@@ ${id}, ${status}: ${title}\n@@ ${evidence}\n${wholeDiff(source, fixed)}\n`;
}

function describeFinding({ severity, rule, lines, message, advice, fixes }, source) {
  const head = `== ${severity} ${rule} at ${lines.join(" ")}\n== ${message}\n`;
  if (fixes.length === 0) return `${head}== ${advice}\n`;
  return head + fixes.map((one) => describeFix(one, source)).join("");
}

test.each(filesEnding(".py"))("%s matches its snapshot", async (program) => {
  const source = read(program);
  const { inconclusive, findings } = await check(source, { verify: true });
  const text =
    (inconclusive ? `== inconclusive: ${inconclusive}\n` : "") +
    findings.map((finding) => describeFinding(finding, source)).join("");
  await expect(text || "== no findings\n").toMatchFileSnapshot(
    resolve(FOLDER, program.replace(/py$/, "snap")),
  );
});

test("two faults on one finalized graph are fixed in turn", async () => {
  const { applied, error } = await fix(`import tensorflow as tf

w = tf.Variable([1., 2.])
train = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_sum(w * w))
def main():
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        tf.get_default_graph().finalize()
        for i in range(20):
            sess.run(train)
            if i % 5 == 0:
                print(sess.run(w * 2.0))
        tf.train.Saver().save(sess, "./w.ckpt")
main()
`);
  expect(applied.map(({ id, status }) => `${id} ${status}`)).toEqual([
    "hoist verified",
    "hoist verified",
  ]);
  expect(error).toBeNull();
});

test("each applied fix has its file, and its line from before any fix", async () => {
  const loop = (name, turns) =>
    `${name} = tf.ones([])\nfor i in range(${turns}):\n    ${name} = ${name} * 1.001\n`;
  const files = { "more.py": `import tensorflow as tf\n\n${loop("c", 500)}${loop("d", 450)}` };
  const source = `import tensorflow as tf
from more import c, d
${loop("a", 600)}${loop("b", 550)}print(tf.Session().run([a, b, c, d]))
`;
  const { applied } = await fix(source, { file: "src/main.py", files });
  expect(applied.map(({ file, line }) => `${file}:${line}`)).toEqual([
    "src/main.py:5",
    "src/main.py:8",
    "src/more.py:5",
    "src/more.py:8",
  ]);
});

test("a program that prints the size of its graph is still verified", async () => {
  const { applied } = await fix(`import tensorflow as tf
x = tf.constant(2.0)
with tf.Session() as sess:
    for step in range(30):
        value = sess.run(x * step)
print(value, len(sess.graph._nodes_by_name))
`);
  expect(applied).toMatchObject([{ id: "hoist", status: "verified" }]);
});

test("a fix that raises the peak of live tensors is taken after one that does not", async () => {
  const source = `import tensorflow as tf
x = tf.range(600.0)
w = tf.ones([1000])
total = tf.zeros([])
for i in range(600):
    total += tf.reduce_sum(tf.sin(x[i] * w))
print(tf.Session().run(total))
`;
  const { findings } = await check(source, { verify: true });
  expect(findings[0].fixes).toMatchObject([
    { id: "vectorise", status: "verified", raisesPeak: true },
    { id: "while-loop", status: "verified", raisesPeak: false },
  ]);
  expect((await fix(source)).applied).toMatchObject([{ id: "while-loop" }]);
});

test("every fix that a rule's page lists is verified in some snapshot", async () => {
  const snapshots = filesEnding(".snap").map(read).join("");
  const listed = (await rules()).flatMap(({ page }) =>
    Array.from(page.split("| fix |")[1].matchAll(/^\| `([\w-]+)`/gm), ([, id]) => id),
  );
  expect(listed).toContain("while-loop");
  expect(listed.filter((id) => !snapshots.includes(`@@ ${id}, verified`))).toEqual([]);
});
