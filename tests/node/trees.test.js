// Recursions over trees, in the styles of tests/fixes/trees: each is found, and gets the fix or the
// reason that is listed here.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { check, fix, run } from "../../dist/index.js";

const FOLDER = "tests/fixes/trees";
const read = (name) => readFileSync(`${FOLDER}/${name}`, "utf8");

/** Every other program gets a verified `batch-by-depth`. */
const OTHERWISE = {
  "tensor-product-in-closure.tf1.py": ["loop-over-nodes verified"],
  "dropout-at-each-node.tf1.py": [],
  "losses-in-a-list.tf1.py": [],
};

test.each(readdirSync(FOLDER))("%s", async (name) => {
  const { applied } = await fix(read(name));
  expect(applied.map(({ id, status }) => `${id} ${status}`)).toEqual(
    OTHERWISE[name] ?? ["batch-by-depth verified"],
  );
});

test("a tensor that is kept for each node is the reason given", async () => {
  const { findings } = await check(read("losses-in-a-list.tf1.py"));
  expect(findings.map(({ rule }) => rule)).toEqual(["graph-per-item"]);
  expect(findings[0].message).toContain("recurses over each item's structure");
  expect(findings[0].advice).toContain("changes `losses` for each node");
});

test("draws that come in another order leave the fix unverified", async () => {
  const { findings } = await check(read("dropout-at-each-node.tf1.py"), { verify: true });
  expect(findings[0].fixes.map(({ status }) => status)).toEqual(["unverified", "unverified"]);
});

test("a loop that only fetches can have all its trees in one run", async () => {
  const { findings } = await check(read("depth-as-argument.tf1.py"), { verify: true });
  expect(findings[0].fixes.at(-1)).toMatchObject({ id: "batch-trees", status: "verified" });
});

test("a recursion to a fixed depth is no tree", async () => {
  const { findings } = await check(`import tensorflow as tf
x = tf.constant(1.5)
def power(n):
    return x if n == 1 else x * power(n - 1)
with tf.Session() as sess:
    for step in range(20):
        print(sess.run(power(5)))
`);
  expect(findings.map(({ rule }) => rule)).toEqual(["op-in-loop"]);
});

test("a fixed program refuses an integer that its table would round", async () => {
  const program = (leaf) => `import tensorflow as tf
def total(tree):
    if isinstance(tree, int):
        return tf.constant(tree, tf.int64)
    return total(tree[0]) + total(tree[1])
with tf.Session() as sess:
    for n in range(30):
        tree = (n, ${leaf})
        for k in range(n % 5):
            tree = (tree, (k, n))
        print(sess.run(total(tree)))
`;
  const { source, applied } = await fix(program(777));
  expect(applied.map(({ status }) => status)).toEqual(["verified"]);
  const { error } = await run(source.replace("777", "2**53 + 1"));
  expect(error.message).toContain("above 2**53");
});
