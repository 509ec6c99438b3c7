// Graphs that TensorFlow wrote, imported and run. The conformance programs have those of one run.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { check, inspect, run } from "../../dist/index.js";
import { expectFrozenGraphsToRun } from "./saved.js";

const filesOf = (name) => ({ [name]: readFileSync(`tests/saved/${name}`) });

test.each(["eigen", "wasm"])("frozen graphs give TensorFlow's values on %s", (backend) =>
  expectFrozenGraphsToRun("tests/saved/frozen", backend),
);

test("a .meta file of TensorFlow 1.14 is imported whole, and trains", async () => {
  const source = `import tensorflow as tf
tf.train.import_meta_graph("trained.meta")
print(len(tf.get_default_graph().get_operations()))
sess, feed = tf.Session(), {"x:0": [[1, 2, 3, 4]]}
sess.run("init")
tf.trainable_variables()[-1].load([9, 9, 9, 9], sess)
before = sess.run("Mean:0", feed)
sess.run(tf.get_collection("train_op"), feed)
print(len(tf.trainable_variables()), sess.run("Mean:0", feed) < before)`;
  const { error, stdout } = await run(source, { files: filesOf("trained.meta") });
  // As in TensorFlow 1.14: the file's 257 nodes, and 31 of a new Saver, since it names none.
  expect([error, stdout]).toEqual([null, "288\n6 True\n"]);
});

test("the .meta file of Saver.save holds the graph as it was then", async () => {
  const { stdout } = await run(`import tensorflow as tf
count = tf.Variable(0)
saver, sess = tf.train.Saver(), tf.Session()
sess.run(count.initializer)
for step in range(30):
    sess.run(tf.assign(count, step))
    saver.save(sess, "model", step)
print(list(open("model-26.meta", "rb").read()))`);
  const { saved, findings } = await inspect(new Uint8Array(JSON.parse(stdout)));
  expect(saved.format).toBe("MetaGraphDef");
  expect(findings).toMatchObject([{ rule: "op-in-loop", turns: 27 }]);
});

test("what cannot be imported is refused, and the program is then sketched", async () => {
  const source = `import tensorflow as tf
definition = tf.GraphDef.FromString(open("odd_types.pb", "rb").read())
for request in range(50):
    tf.import_graph_def(definition)
    tf.Session().run("import/Const:0")`;
  const { error, basis, findings } = await check(source, { files: filesOf("odd_types.pb") });
  expect(error).toMatchObject({
    cause: "unsupported",
    message: expect.stringMatching(/complex128/),
  });
  expect([basis, findings[0].lines[0]]).toEqual(["sketch", 4]);
});
