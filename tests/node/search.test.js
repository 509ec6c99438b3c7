// The graph view's search, on real pictures.
import { expect, test } from "vitest";
import { check } from "../../dist/index.js";
import { boxAt, search } from "../../web/engine/boxes.ts";

const TWO_LOOPS = `x = tf.constant(1.0)
for i in range(50):
    x = x * x
for i in range(30):
    with tf.name_scope("Layer"):
        x = tf.sin(x * x)
    x = x * x
tf.Session()`;

const TRACED = `@tf.function
def f(x):
    for i in tf.range(3):
        for j in range(40):
            x = x * x
    return x
f(tf.ones([]))`;

test.each([
  [TWO_LOOPS, "mul_20", ["48 turns"]],
  [TWO_LOOPS, "mul_60", ["28 turns"]],
  [TWO_LOOPS, "mul_49", ["mul_49"]],
  [TWO_LOOPS, "mul_7", ["48 turns", "mul_79"]],
  [TWO_LOOPS, "layer_12/sin", ["28 turns"]],
  [TWO_LOOPS, "mul_80", []],
  [TWO_LOOPS, "add_3", []],
  [TRACED, "mul_20", ["38 turns"]],
])("case %# finds the boxes and the folds that hold a name", async (source, query, found) => {
  let picture;
  await check(source, { onPicture: (pictures) => ([picture] = pictures) });
  const boxes = search(picture, query).map((path) => boxAt(picture, path));
  expect(boxes.map(({ node, repeats }) => node?.name ?? `${repeats} turns`)).toEqual(found);
});
