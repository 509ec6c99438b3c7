// Where the engine cannot give the real value, it raises or leaves a note.
import { expect, test } from "vitest";
import { graphloop } from "./helpers.js";

const report = (input) => JSON.parse(graphloop(["run", "--json", "-"], { input }).stdout);
const NUMPY = "import numpy as np\nalike = np.eye(3) + 1\n";
const compiled = (body) => `import tensorflow as tf
@tf.function
def inner():
    return ${body}
tf.function(lambda: inner(), jit_compile=True)()`;

test.each([
  ['"Straße".upper()', "case of the character 'ß'"],
  ['"ß".casefold()', "case of the character 'ß'"],
  ['"٣".isdigit()', "category of the character '٣'"],
  ['"三".isnumeric()', "category of the character '三'"],
  [`${NUMPY}np.random.RandomState(0).multivariate_normal([0] * 3, alike)`, "cholesky"],
  [`${NUMPY}np.random.default_rng(0).multivariate_normal([0] * 3, alike)`, "cholesky"],
  [compiled("tf.TensorArray(tf.float32, 0, True).write(0, 1.0).stack()"), "dynamic size"],
])("refuses %s", (program, reason) => {
  const { error } = report(program);
  expect(error.type).toBe("NotImplementedError");
  expect(error.message).toContain(reason);
});

test.each([
  ["class Model:\n    def __del__(self): pass", "Model.__del__ is never called"],
  [`${NUMPY}np.linalg.eigh(alike)`, "np.linalg.eigh"],
  [`${NUMPY}np.linalg.svd(alike)`, "np.linalg.svd"],
  [compiled("tf.random.normal([], seed=1)"), "without XLA"],
])("has a note for %s", (program, text) => {
  const { error, notes } = report(program);
  expect(error).toBeFalsy();
  expect(JSON.stringify(notes)).toContain(text);
});

test("has no note where the vectors are NumPy's, or are not given out", () => {
  const calls =
    "np.linalg.eigh([[2, 1], [1, 3]]); np.linalg.pinv(alike); np.linalg.eigvalsh(alike)";
  expect(report(NUMPY + calls)).toMatchObject({ error: null, notes: [] });
});
