// Seeded random TensorFlow programs. Each builds a pool of tensors, every new one from those
// before it, and prints them all with their names and static shapes.
import { chooser } from "./chooser.js";

const size = (shape) => shape.reduce((a, b) => a * b, 1);
const list = (items) => `[${items.join(", ")}]`;
const isFloat = ({ dtype }) => dtype !== "int32";

/** Quarters are exact in binary, so that a comparison cannot fall differently on the two sides. */
function literal(r, dtype, shape) {
  if (shape.length > 0)
    return list(Array.from({ length: shape[0] }, () => literal(r, dtype, shape.slice(1))));
  return dtype === "int32" ? String(r.int(-6, 6)) : (r.int(-8, 8) / 4).toFixed(2);
}

// Each takes a tensor `x`, and `y` that broadcasts to it, and gives [code, shape, dtype], or
// nothing where it does not apply. Shape and dtype default to x's.
const SMOOTH = [
  (r, x, y) => [`${x.name} ${r.pick(["+", "-", "*"])} ${y}`],
  (r, x, y) => [`${y} ${r.pick(["+", "-", "*"])} ${x.name}`],
  (r, x, y) => [`tf.${r.pick(["add", "subtract", "multiply"])}(${x.name}, ${y})`],
  (r, x) => [r.pick([`-${x.name}`, `tf.identity(${x.name})`, `tf.add_n([${x.name}, ${x.name}])`])],
  (r, x) =>
    isFloat(x) && [
      `tf.${r.pick(["tanh", "sigmoid", "sin", "cos", "nn.softplus", "nn.elu"])}(${x.name})`,
    ],
  (r, x) =>
    isFloat(x) && [`tf.${r.pick(["sqrt", "math.log", "math.rsqrt"])}(tf.square(${x.name}) + 1)`],
  (_, x, y) => isFloat(x) && [`${y} / (2 + tf.exp(tf.tanh(${x.name})))`],
  (r, x) =>
    isFloat(x) && x.shape.length > 0 && [`tf.nn.${r.pick(["softmax", "log_softmax"])}(${x.name})`],
  (r, x) => [`tf.reduce_${r.pick(["sum", "mean"])}(${x.name})`, []],
  (r, x, _, axis) => {
    const keep = r.int(0, 1);
    const code = `tf.reduce_${r.pick(["sum", "mean"])}(${x.name}, ${axis}, keepdims=${keep ? "True" : "False"})`;
    return axis >= 0 && [code, x.shape.toSpliced(axis, 1, ...(keep ? [1] : []))];
  },
  (_, x) => [`tf.reshape(${x.name}, [-1])`, [size(x.shape)]],
  (_, x) => [`tf.transpose(${x.name})`, x.shape.toReversed()],
  (_, x, __, axis) => [`tf.expand_dims(${x.name}, ${axis + 1})`, x.shape.toSpliced(axis + 1, 0, 1)],
  (_, x, __, axis) => [
    `tf.stack([${x.name}, ${x.name}], ${axis + 1})`,
    x.shape.toSpliced(axis + 1, 0, 2),
  ],
  (_, x, y, axis) =>
    axis >= 0 && [
      `tf.concat([${x.name}, ${x.name} + ${y}], ${axis})`,
      x.shape.with(axis, 2 * x.shape[axis]),
    ],
  (r, x, _, axis) =>
    axis >= 0 && [`${x.name}[${r.int(-x.shape[0], x.shape[0] - 1)}]`, x.shape.slice(1)],
  (_, x, __, axis) =>
    axis >= 0 && [`${x.name}[..., ::-2]`, x.shape.with(-1, Math.ceil(x.shape.at(-1) / 2))],
  (r, x, _, axis) =>
    axis >= 0 && [
      `tf.gather(${x.name}, [0, ${r.int(0, x.shape[axis] - 1)}], axis=${axis})`,
      x.shape.with(axis, 2),
    ],
  (_, x, __, axis) =>
    axis >= 0 && [
      `tf.tile(${x.name}, ${list(x.shape.map((_, i) => (i === axis ? 2 : 1)))})`,
      x.shape.with(axis, 2 * x.shape[axis]),
    ],
  (_, x, __, axis) =>
    axis >= 0 && [`tf.unstack(${x.name}, axis=${axis})[-1]`, x.shape.toSpliced(axis, 1)],
  (_, x, __, axis) =>
    axis >= 0 && [
      `tf.pad(${x.name}, ${list(x.shape.map(() => "[1, 0]"))})`,
      x.shape.map((n) => n + 1),
    ],
  (_, x) =>
    x.shape.length === 2 && [
      `tf.matmul(${x.name}, ${x.name}, transpose_b=True)`,
      [x.shape[0], x.shape[0]],
    ],
  (r, x, y) => [
    `tf.while_loop(lambda i, s: i < ${r.int(0, 5)}, lambda i, s: (i + 1, ${y} - s + tf.cast(i, tf.${x.dtype})), (0, ${x.name}))[1]`,
  ],
  (r, x, y) => [
    `tf.cond(tf.reduce_sum(${x.name}) * 7 > ${r.int(1, 2)}, lambda: ${x.name} + ${y}, lambda: ${x.name} * 2)`,
  ],
];

const KINKED = [
  (r, x, y) => [`tf.${r.pick(["maximum", "minimum"])}(${x.name}, ${y})`],
  (r, x) => [
    r.pick([`tf.abs(${x.name})`, `tf.nn.relu(${x.name})`, `tf.clip_by_value(${x.name}, -1, 2)`]),
  ],
  (r, x) => !isFloat(x) && [`${x.name} ${r.pick(["//", "%"])} ${r.pick([3, -2])}`],
  (r, x) => [`tf.reduce_${r.pick(["max", "min"])}(${x.name})`, []],
  (r, x) => [r.pick([`tf.zeros_like(${x.name})`, `tf.ones_like(${x.name})`])],
  (_, x, y) => [`tf.where(${x.name} * 7 > 1, ${x.name}, ${x.name} - ${y})`],
  (_, x) => !isFloat(x) && [`tf.cast(${x.name}, tf.float32)`, x.shape, "float32"],
  (_, x, __, axis) => axis >= 0 && [`tf.cumsum(${x.name}, ${axis})`],
  (_, x) => [`tf.shape(${x.name})`, [x.shape.length], "int32"],
  (_, x) => !isFloat(x) && [`tf.one_hot(${x.name} % 3, 3)`, [...x.shape, 3], "float32"],
];

function buildPool(r, inputs, operations) {
  const pool = [...inputs];
  const lines = [];
  for (const wanted = r.int(5, 12); lines.length < wanted; ) {
    const x = r.pick(pool);
    const tail = x.shape.slice(r.int(0, x.shape.length));
    const alike = pool
      .filter((t) => t.dtype === x.dtype && `${t.shape}` === `${tail}`)
      .map((t) => t.name);
    const y = r.pick([
      ...alike,
      literal(r, x.dtype, []),
      `tf.constant(${literal(r, x.dtype, tail)}, tf.${x.dtype})`,
    ]);
    const axis = x.shape.length > 0 ? r.int(0, x.shape.length - 1) : -1;
    const [code, shape = x.shape, dtype = x.dtype] = r.pick(operations)(r, x, y, axis) || [];
    if (!code || size(shape) > 48 || size(shape) === 0 || shape.length > 4) continue;
    pool.push({ name: `t${lines.length}`, shape, dtype });
    lines.push(`${pool.at(-1).name} = ${code}`);
  }
  return { lines, made: pool.slice(inputs.length) };
}

function randomInputs(r, dtypes) {
  return ["a", "b"].map((name) => {
    const dtype = dtypes.length === 1 ? dtypes[0] : r.pick(dtypes);
    const shape = Array.from({ length: r.int(0, 3) }, () => r.int(1, 3));
    return { name, dtype, shape, value: literal(r, dtype, shape) };
  });
}

const names = (tensors) => tensors.map(({ name }) => name).join(", ");
const lossOf = (made) => `tf.add_n([tf.reduce_sum(tf.tanh(t)) for t in [${names(made)}]])`;

function sessionProgram(r, inputs, { lines, made }, withGradients) {
  const [fed, variable] = inputs;
  const shape = r.pick([list(fed.shape), list(fed.shape.map(() => "None"))]);
  const known = lines.some((line) => /unstack|while_loop/.test(line)) ? list(fed.shape) : shape;
  return `import tensorflow as tf

${fed.name} = tf.placeholder(tf.${fed.dtype}, ${known})
w = tf.Variable(${variable.value}, dtype=tf.${variable.dtype})
${variable.name} = tf.identity(w)
${lines.join("\n")}
results = [${names(made)}]
for t in results:
    print(t.name, t.dtype.name, t.shape)
${withGradients ? `results += [tf.convert_to_tensor(g) for g in tf.gradients(${lossOf(made)}, [${names(inputs)}]) if g is not None]` : ""}
with tf.Session() as sess:
    sess.run(w.initializer)
    for value in sess.run(results, {${fed.name}: ${fed.value}}):
        print(value.tolist())
`;
}

function functionProgram(inputs, { lines, made }, withGradients) {
  const body = withGradients
    ? [
        "with tf.GradientTape() as tape:",
        ...[`tape.watch([${names(inputs)}])`, ...lines, `loss = ${lossOf(made)}`].map(
          (line) => `    ${line}`,
        ),
        `return [tf.convert_to_tensor(g) for g in tape.gradient(loss, [${names(inputs)}]) if g is not None]`,
      ]
    : [...lines, `return [${names(made)}]`];
  return `import tensorflow as tf

def compute(${names(inputs)}):
${body.map((line) => `    ${line}`).join("\n")}

for version in [compute, tf.function(compute)]:
    for t in version(${inputs.map(({ value, dtype }) => `tf.constant(${value}, tf.${dtype})`).join(", ")}):
        print(t.dtype.name, t.shape, t.numpy().tolist())
`;
}

/** The file name and source of one program. Of every six, three are TF1 and two take gradients. */
export function randomProgram(seed) {
  const r = chooser(seed);
  const withGradients = seed % 3 === 0;
  const floats = r.pick(["float32", "float32", "float64"]);
  const inputs = randomInputs(r, withGradients ? [floats] : [floats, floats, "int32"]);
  const pool = buildPool(r, inputs, withGradients ? SMOOTH : [...SMOOTH, ...KINKED]);
  return seed % 2 === 0
    ? [`random-${seed}.tf1.py`, sessionProgram(r, inputs, pool, withGradients)]
    : [`random-${seed}.tf2.py`, functionProgram(inputs, pool, withGradients)];
}

/**
 * One program that runs a graph for each seed, and prints a list for each. Adding a zero that a
 * large tensor reduces to puts the inputs on a GPU, and so all that is computed from them.
 */
export function randomGraphs(seeds) {
  const graphs = seeds.map((seed) => {
    const r = chooser(seed);
    const inputs = randomInputs(r, ["float32", "float32", "int32"]);
    const { lines, made } = buildPool(r, inputs, [...SMOOTH, ...KINKED]);
    const starts = inputs.map(({ name, value, dtype }) => `${name} = start(${value}, tf.${dtype})`);
    return [...starts, ...lines, `show([${names(made)}])`].join("\n");
  });
  return `import tensorflow as tf

large = tf.placeholder(tf.int32, [300])
sess = tf.Session()

def start(value, dtype):
    return tf.constant(value, dtype) + tf.cast(tf.reduce_min(large), dtype)

def show(tensors):
    # The second run is of the plan with its regions fused.
    runs = [sess.run(tensors, {large: range(300)}) for _ in range(2)]
    print([element for run in runs for value in run for element in value.ravel().tolist()])

${graphs.join("\n\n")}
`;
}
