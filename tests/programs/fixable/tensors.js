// Data, and expressions on tensors. Values stay positive and bounded however long a loop runs.
import { block } from "./draft.js";
import { literal, number, steadyNumber } from "./numbers.js";

/** Settles the program's `dtype` and `width`, which are expressions, and whether it `isWhole`. */
export function chooseData(p, { allowsIntegers = true } = {}) {
  const byFlag = (flag, given, usual) =>
    p.define("dtype", (name) => `${name} = np.${given} if ${p.flag(flag)} else np.${usual}`);
  const whole = (dtype) => {
    p.isWhole = true;
    return dtype;
  };
  p.dtype = p.choose(
    [
      () => "np.float32",
      () => "np.float32",
      () => "np.float32",
      () => "np.float64",
      () => byFlag("double", "float64", "float32"),
      allowsIntegers && (() => whole(p.pick(["np.int32", "np.int64"]))),
    ],
    {
      "integer under a flag": allowsIntegers && (() => whole(byFlag("whole", "int32", "float32"))),
      "float under a flag": allowsIntegers && (() => whole(byFlag("real", "float64", "int32"))),
    },
    0.08,
  );
  p.width = p.chance(0.4) ? p.option("width", 3, [1, 2, 5]) : "3";
}

/** A NumPy array whose shape is these expressions. */
export function array(p, ...shape) {
  const size = shape.map((each) => (/\s/.test(each) ? `(${each})` : each)).join(" * ");
  const values = `(np.arange(${size}) % ${p.pick([5, 7, 11])} + 1)${p.isWhole ? "" : " / 4"}`;
  const shaped = shape.length > 1 ? `.reshape(${shape.join(", ")})` : "";
  return `(${values})${shaped}.astype(${p.dtype})`;
}

/** Prints a NumPy value or an eager tensor, with its dtype and all its digits. */
export function show(p, label, value) {
  p.printer ??= p.define("show", (name) =>
    block(
      `def ${name}(label, value)`,
      "value = np.asarray(value)",
      "print(label, value.dtype, value.tolist())",
    ),
  );
  return `${p.printer}("${label}", ${value})`;
}

export function bounded(p, code) {
  if (p.isWhole) return `(${code}) % 97`;
  return `${p.pick(["tf.sqrt", "tf.sqrt", "tf.math.log1p", "tf.sigmoid"])}(${code})`;
}

/** A call of a new function of a tensor `v` and a Python number `a`. */
function helperCall(p, tensor, count) {
  const define = (...body) => p.define("blend", (name) => block(`def ${name}(v, a)`, body));
  const result = `return v * a + ${literal(p)}`;
  const callee = p.choose(
    [
      () => define(result),
      () => p.define("blend", (name) => `${name} = lambda v, a: v + a`),
      () => {
        const type = p.define("Cell", (name) =>
          block(
            `class ${name}`,
            block("def __init__(self, bias)", "self.bias = bias"),
            block("def step(self, v, a)", "return v * a + self.bias"),
          ),
        );
        return `${p.define("cell", (name) => `${name} = ${type}(${literal(p)})`)}.step`;
      },
    ],
    {
      "helper keeps a log": () => {
        const log = p.define("log", (name) => `${name} = []`);
        const write = p.pick([`${log}.append(a)`, `${log}.insert(0, a)`, `${log}[:0] = [a]`]);
        const verbose = p.flag("verbose");
        const isWriteGuarded = p.chance(0.5);
        const report = `print("log", len(${log}), [float(a) for a in ${log}[:3]])`;
        p.closing.push(isWriteGuarded ? report : block(`if ${verbose}`, report));
        return define(isWriteGuarded ? block(`if ${verbose}`, write) : write, result);
      },
      "helper prints": () => define(block(`if ${p.flag("verbose")}`, 'print("a", a)'), result),
      "helper reads the static shape": () =>
        p.pick([
          () => define(block("if v.shape.as_list()[:1] == [1]", "return v"), result),
          () => define("return v * a + v.shape.num_elements()"),
          () => define(block(`if ${p.flag("count")}`, "v = v + v.shape.num_elements()"), result),
        ])(),
      "helper needs a Python number": () => {
        const use = p.pick([
          "a = a + len(str(int(a)))",
          "a = 2 if isinstance(a, (int, float)) else 3",
          "a = max(a, 2)",
          "a = a or 1",
          "a = [1, 2, 3][int(a) % 3]",
        ]);
        return define(block(`if ${p.flag("clip")}`, use), result);
      },
    },
    0.25,
  );
  return `${callee}(${tensor}, ${count(p)})`;
}

/** A term of one of the `tensors`. `count` writes its Python numbers. */
function term(p, tensors, count) {
  const tensor = p.pick(tensors);
  return p.pick([
    () => `${tensor} * ${count(p)}`,
    () => `${count(p)} * ${tensor}`,
    () => `${tensor} + ${count(p)}`,
    () => `tf.${p.pick(["multiply", "add", "maximum"])}(${tensor}, ${count(p)})`,
    () => `${tensor} ${p.isWhole ? "//" : "/"} (${count(p)} + 1)`,
    () => helperCall(p, tensor, count),
    () => helperCall(p, tensor, count),
  ])();
}

/** An expression of `first`, and perhaps of one of the `others`. */
export function expression(p, first, others = [], count = number) {
  const rest = others.length > 0 && p.pick([() => p.pick(others), () => term(p, others, count)])();
  return bounded(p, [term(p, [first], count), rest].filter(Boolean).join(" + "));
}

/** The same, with no use of the counter. */
export const steadyExpression = (p, first, others = []) =>
  expression(p, first, others, steadyNumber);

/** A random scalar, perhaps with a seed of its own. As a float64 it equals no other by chance. */
export function draw(p) {
  const seed = p.pick([
    () => "",
    () => ", seed=7",
    () => ", seed=k",
    () => `, seed=7 if ${p.flag("repeatable")} else None`,
  ])();
  return `tf.random.${p.pick(["normal", "uniform"])}([], dtype=tf.float64${seed})`;
}

/** Perhaps seeds the graph, always or under a flag. */
export function graphSeed(p) {
  const seed = p.version === 1 ? "tf.set_random_seed(11)" : "tf.random.set_seed(11)";
  return p.pick([() => "", () => seed, () => block(`if ${p.flag("seeded")}`, seed)])();
}

/** Draws may take other values after a fix, so this prints only how many of them differ. */
export const showDistinct = (draws) => `print("distinct", len(set(np.ravel(${draws}).tolist())))`;
