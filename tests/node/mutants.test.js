// Each verified fix of tests/fixes is broken in every way that tests/mutants/mutants.cpp knows, and
// verification must then fail it. `npm test` links that module.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import createModule from "../../build/wasm/mutants.js";
import { treesOf } from "../../tools/lib/packs.js";

const FOLDER = "tests/fixes";
const filesEnding = (ending) => readdirSync(FOLDER).filter((name) => name.endsWith(ending));
const read = (name) => readFileSync(`${FOLDER}/${name}`, "utf8");

/** Mutants that compute exactly what their fix does, as "program: the code that was mutated". */
const EQUIVALENT = {
  // The difference is only squared.
  "swap operands": [
    "comprehension-of-pairs.tf1.py: p[i_tensor[k]] - p[j_tensor[k]]",
    "kernel-matrix.tf1.py: a[:N, None] - a[:N]",
    "kernel-matrix.tf1.py: a[i] - a[j]",
    "loss-over-rows.tf1.py: tf.reduce_sum(w * row, axis=-1) - 1.0",
    "loss-over-rows.tf1.py: tf.reduce_sum(w * tf.cast(row, w.dtype.base_dtype)) - 1.0",
    "model-per-trial.tf1.py: w - 4.0",
    "pairwise-energy.tf1.py: points[:N, None] - points[:N]",
    "pairwise-energy.tf1.py: points[i] - points[j]",
    "random-start-per-fold.tf1.py: tf.matmul(X_in, W) - Y_in",
    "tape-in-loop.tf2.py: x * w - 0.5",
    "unpacked-ratings.tf1.py: tf.reduce_sum(U[u] * V[m]) - tf.cast(r, U.dtype.base_dtype)",
    "zip-of-two-lengths.tf1.py: w * tf.cast(x, w.dtype) - tf.cast(y, w.dtype)",
  ],
  // The value has that dtype already, or is an index, which may have either width.
  "drop a cast": [
    "counter-in-arithmetic.tf1.py: tf.cast(tf.sin(t), x.dtype)",
    "ids-in-list.tf2.py: tf.cast(ids, tf.int32)",
    "loss-over-rows.tf1.py: tf.cast(row, w.dtype.base_dtype)",
    "ops-in-helper.tf1.py: tf.cast(image_in, tf.float32)",
    "python-call-per-turn.tf1.py: tf.cast(rand_tensor[i], x.dtype)",
  ],
  // It is used once, or is the same each time.
  "freeze a value": [
    "data-in-graph.tf1.py: features",
    "embedding.tf1.py: vectors",
    "once-for-each-variable.tf1.py: np.eye(2)",
    "one-shot-dataset.tf1.py: feats",
    "one-shot-dataset.tf1.py: labels",
    "op-chosen-by-branch.tf1.py: v_value",
    "series-by-recursion.tf1.py: tf.constant(1)",
    'settings-in-dict.tf2.py: config["decay"]',
  ],
  "lose a turn": [],
};

test("verification fails every mutant that changes what a snapshot's fix computes", async () => {
  const trees = ["python", "modules"].flatMap(treesOf);
  const { judgeMutants } = await createModule({
    wasmBinary: readFileSync("build/wasm/mutants.wasm"),
    readTree: (path) => trees.find((one) => one.path === path).tree,
  });
  const mutants = filesEnding(".py").flatMap((name) =>
    judgeMutants(read(name))
      .split("\n")
      .filter(Boolean)
      .map((line) => [name, ...line.split("\t")]),
  );
  const originals = mutants.filter(
    ([, verdict, , how]) => how === "none" && verdict === "verified",
  );
  expect(originals).toHaveLength(
    filesEnding(".snap")
      .map(read)
      .join("")
      .match(/^@@ [\w-]+, verified/gm).length,
  );
  for (const [mutation, equivalent] of Object.entries(EQUIVALENT)) {
    const tried = mutants.filter((one) => one[3] === mutation);
    const survivors = tried
      .filter(([, verdict]) => verdict !== "failed")
      .map(([name, , , , code]) => `${name}: ${code}`);
    expect([...new Set(survivors)].sort(), mutation).toEqual(equivalent);
    expect(tried.length - survivors.length, mutation).toBeGreaterThan(10);
  }
});
