// Every elementwise op of the op table over the whole range of its dtype: huge, tiny, negative,
// zero, infinite and NaN. Each line of output is an op's name, a kind and the results.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const TABLE = readFileSync(new URL("../../cpp/graph/ops/elementwise.cpp", import.meta.url), "utf8");
const SIGNATURES = new Map(
  [...TABLE.matchAll(/string_view (k\w+) =\s*"(.*)"/g)].map(([, name, text]) => [name, text]),
);
const ROWS = [...TABLE.matchAll(/^ {4}\{"(\w+)",\s*(?:(k\w+)|"(.*?)")/gm)].map(
  ([, op, shared, own]) => {
    const signature = own ?? SIGNATURES.get(shared);
    const inputs = [...signature.split("->")[0].matchAll(/(\w+): (\w+)/g)];
    return { op, inputs, takesIntegers: /T: (type|\{(number|signed|real\|index))/.test(signature) };
  },
);
// A cast has programs of its own, and the device has no lgamma.
const OPS = ROWS.filter(({ op }) => op !== "Cast" && op !== "Lgamma");
const NEEDS_POSITIVE_INTEGERS = /Div$|Mod$|^Pow$/;

/** These must agree to the bit. The rest may be a few units out in the last place. */
const EXACT =
  /^(Add(V2)?|Sub|Mul|\w*Div|\w*Mod|M..imum|Neg|Abs|Sign|R?[sS]qrt|Reciprocal|Floor|Ceil|Round)$/;
const TOLERANCE = 2e-6;
/** Its formula subtracts from 1, and loses digits on the CPU too. */
const ERFC_TOLERANCE = 1e-4;
const LEAST_NORMAL = 2 ** -126;

const PRELUDE = `import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
sess = tf.Session()

def signed(values):
    return np.concatenate([values, np.negative(values)]).astype("float32")

def sizes(count, low, high):
    return (2.0 ** rng.uniform(low, high, count) * rng.choice([-1, 1], count)).astype("float32")

def crossed(xs, ys):
    return np.repeat(xs, len(ys)), np.tile(ys, len(xs))

def show(name, tensor):
    value = sess.run(tensor).ravel()
    is_float = value.dtype == np.float32
    print(name, "float" if is_float else "int", *(value if is_float else value.astype("int64")).tolist())

edges = signed([0, 1.2e-38, 1e-30, 1e-10, 1e-4, 0.1, 0.5, 0.99999994, 1, 1.0000001, 1.5, 2, 2.5, 3, 10,
                88.5, 110000, 8388607.5, 16777215, 2**31, 1e19, 1e30, 3.4e38, np.inf, np.nan])
spread = np.concatenate([edges, sizes(300, -126, 128), sizes(400, -4, 7), signed(np.arange(1, 40) * np.pi / 2),
                         signed([1e5, 1e7, 87.3, 88.72, 89.4, 89.5, 2147483520, 16367173 * 2.0**72])])
pairs = [np.concatenate([each, sizes(200, -126, 128), sizes(400, -4, 5)]) for each in crossed(edges, edges)]
floats = [[spread], pairs, pairs + [np.roll(pairs[1], 7)]]

whole = np.array([0, 1, -1, 2, -2, 3, -7, 31, 32, 255, 46341, -46341, 2**24 + 1, 2**30, -2**30,
                  2**31 - 1, -2**31 + 1, -2**31], "int32")
left, right = crossed(whole, whole)
ints = [[left], [left, right], [left, right, np.roll(right, 7)]]
divisions = list(crossed(np.tile(whole, 2), whole[whole > 0]))
`;

function shown({ op, inputs }, values) {
  const operands = inputs.map(
    ([, name, type], i) => `${name}=${values}[${i}]${type === "bool" ? " > 0" : ""}`,
  );
  return `show("${op}", tf.raw_ops.${op}(${operands.join(", ")}))`;
}

const program = (lines) => `${PRELUDE}\n${lines.join("\n")}\n`;
const onFloats = (rows) =>
  program(rows.map((row) => shown(row, `floats[${row.inputs.length - 1}]`)));

export const RANGES = {
  "floats, one at a time": onFloats(OPS.filter(({ inputs }) => inputs.length === 1)),
  "floats in pairs": onFloats(OPS.filter(({ inputs }) => inputs.length > 1)),
  "integers at their edges": program(
    OPS.filter(({ op, takesIntegers }) => takesIntegers && !/^(Inv|Reciprocal)$/.test(op)).map(
      (row) =>
        shown(
          row,
          NEEDS_POSITIVE_INTEGERS.test(row.op) ? "divisions" : `ints[${row.inputs.length - 1}]`,
        ),
    ),
  ),
  "casts and reductions": program([
    "x, n = tf.negative(spread), tf.negative(left)",
    ...[
      "x, tf.int32",
      "x, tf.bool",
      "n, tf.float32",
      "n, tf.bool",
      "n, tf.int64",
      "x > 0, tf.float32",
    ].map((operands) => `show("Cast", tf.cast(${operands}))`),
    "rows, int_rows = np.stack(crossed(edges, edges), 1), np.stack([left, right], 1)",
    ..."reduce_max reduce_min reduce_sum reduce_prod argmax argmin"
      .split(" ")
      .flatMap((name) => ["rows", "int_rows"].map((x) => `show("${name}", tf.${name}(${x}, 1))`)),
    'show("softmax", tf.nn.softmax(rows))',
    'show("log_softmax", tf.nn.log_softmax(rows) - 1)',
  ]),
  "results that are whole numbers": program([
    "a, b = crossed(np.arange(-40.0, 41, dtype='float32'), np.arange(1.0, 25, dtype='float32'))",
    "fits = np.abs(a).astype('float64') ** b < 2**24",
    'show("Pow", tf.cast(tf.pow(a[fits], b[fits]), tf.int32))',
    'show("Pow", tf.cast(tf.pow(a * a * a * a, 0.25), tf.int32))',
    'show("Pow", tf.cast(tf.pow(a * a, 1.5), tf.int32))',
    'show("Sqrt", tf.cast(tf.sqrt(a * a * b * b), tf.int32))',
    'show("Div", tf.cast(tf.divide(tf.multiply(a, b), b), tf.int32))',
    'show("FloorDiv", tf.floordiv(a, b / 10))',
    'show("FloorMod", tf.floormod(a, b / 10))',
  ]),
};

const numberOf = (text) => Number(text.replace("inf", "Infinity"));

/** Holds the output of one of these programs to Eigen's. */
export function expectSameOverRange(got, wanted) {
  const [gotRows, wantedRows] = [got, wanted].map((text) =>
    text
      .trim()
      .split("\n")
      .map((line) => line.split(" ")),
  );
  assert.equal(gotRows.length, wantedRows.length);
  const faults = wantedRows.flatMap(([op, kind, ...values], line) => {
    const isExact = kind === "int" || EXACT.test(op);
    const tolerance = op === "Erfc" ? ERFC_TOLERANCE : TOLERANCE;
    const wrong = values.flatMap((text, index) => {
      const [have, want] = [gotRows[line][index + 2], text].map(numberOf);
      // A device may keep a subnormal result or flush it.
      const slack = isExact ? 0 : tolerance * Math.abs(want) + LEAST_NORMAL;
      const isNear = Number.isFinite(want) && Math.abs(have - want) < slack;
      const areTiny = have !== want && Math.max(Math.abs(have), Math.abs(want)) < LEAST_NORMAL;
      return Object.is(have, want) || isNear || areTiny ? [] : [`[${index}] ${have}, not ${want}`];
    });
    return wrong.length > 0
      ? [`${op}, ${wrong.length} wrong: ${wrong.slice(0, 3).join("; ")}`]
      : [];
  });
  assert.ok(faults.length === 0, faults.join("\n"));
}
