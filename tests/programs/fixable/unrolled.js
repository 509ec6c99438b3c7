// Programs that copy ops into one graph: by a loop, a comprehension, `reduce` or a long sum.
// A computation makes `result` from the tensors `x`, `w` and `rows`, and a host builds and runs it.
import { block, lines } from "./draft.js";
import { experiment, guarded, inSession, loop, turnCount } from "./loops.js";
import {
  array,
  bounded,
  chooseData,
  draw,
  expression,
  graphSeed,
  show,
  showDistinct,
  steadyExpression,
} from "./tensors.js";

/** Where a loop keeps its state: the statements that start it, and the place. */
function stateOf(p) {
  const holder = () => p.define("Holder", (name) => block(`class ${name}`, "pass"));
  return p.choose(
    [
      () => ["h = x", "h"],
      () => ["h = x", "h"],
      () => ["h = x", "h"],
      () => [[`memory = ${holder()}()`, "memory.h = x"], "memory.h"],
      () => ['memory = {"h": x}', 'memory["h"]'],
    ],
    {
      "state has an alias": () => {
        p.aliasOfState = 'view["h"]';
        return [['memory = {"h": x}', "view = memory"], 'memory["h"]'];
      },
    },
    0.06,
  );
}

/** The start of a sum. With no turns, a Python zero has neither the dtype nor the shape. */
const zero = (p) =>
  p.choose([() => "tf.zeros_like(x)", () => "x"], { "sum starts as Python's 0": () => "0" }, 0.12);

// A strand is one more thing that a loop does: statements `before` it, in each `turn` and `after`
// it, and a `term` of the result.

function summing(p) {
  const turn = p.pick(["total += t", "total = total + t", "total = t + total"]);
  return { before: `total = ${zero(p)}`, turn, term: "total" };
}

function collecting(p, h) {
  const turn = p.pick([`seen.append(${h})`, "seen += [t]", "seen.insert(0, t)"]);
  const under = (...statements) => ({ after: block(`if ${p.flag("inspect")}`, statements) });
  const strand = {
    before: "seen = []",
    turn,
    term: p.pick(["seen[-1]", "seen[0]", "tf.add_n(seen)", "tf.reduce_max(tf.stack(seen), 0)"]),
  };
  const hazard = p.perhaps(
    {
      "list used as a list": () =>
        under(
          p.pick(['print("kept", len(seen))', "seen.reverse()", "seen.append(x)", "seen.pop()"]),
        ),
      "list may be empty": () => ({ term: p.pick(["sum(seen)", "(seen[-1] if seen else x)"]) }),
      "list has an alias": () => ({
        before: "seen = history = []",
        ...under('print("kept", len(history))'),
      }),
      "list starts full": () => ({ before: `seen = [x] if ${p.flag("warm")} else []` }),
      "append under a flag": () => ({
        turn: block(`if not ${p.flag("thin")} or k % 2 == 0`, turn),
      }),
      "item is fed":
        p.version === 1 &&
        (() => {
          p.probe = "seen[0]";
          return { turn: `seen.append(${h})` };
        }),
    },
    0.7,
  );
  return { ...strand, ...hazard };
}

function branching(p, h) {
  const condition = p.pick([() => p.flag("extra"), () => p.flag("extra"), () => "k % 3 == 1"])();
  return { turn: block(`if ${condition}`, `${h} = ${expression(p, h)}`) };
}

function hazardousStrand(p, h) {
  const under = (flag, ...statements) => block(`if ${p.flag(flag)}`, statements);
  return p.perhaps(
    {
      "temporary used afterwards": () => ({ after: under("last", `${h} = ${h} + t`) }),
      "shape grows": () => ({
        before: "trail = x",
        turn: under("trail", "trail = tf.concat([trail, t], 0)"),
        term: "tf.reduce_sum(trail)",
      }),
      "state broadcasts": () => ({
        before: `peak = tf.reduce_sum(x) if ${p.flag("scalar")} else x`,
        turn: "peak = tf.maximum(peak, t)",
        term: "peak",
      }),
      "first turn differs": () => ({
        before: `best = None if ${p.flag("cold")} else x`,
        turn: "best = t if best is None else best + t",
        term: "best",
      }),
      "Python count": () => ({
        before: "used = 0",
        turn: p.pick([() => "used += 1", () => under("count", "used += k")])(),
        after: under("count", 'print("used", used)'),
      }),
      "closure over the counter": () => ({
        before: "readers = []",
        turn: under("defer", "readers.append(lambda k=k: k * k)"),
        after: 'print("read", [read() for read in readers])',
      }),
      draws: () => {
        p.hasDraws = true;
        return { before: "noise = []", turn: `noise.append(${draw(p)})` };
      },
      "name looked up":
        p.version === 1 &&
        (() => ({
          turn: `${h} = tf.identity(${h}, name=${p.pick(['"state"', '"state_%d" % k'])})`,
          after: under(
            "tap",
            `${h} = ${h} + tf.get_default_graph().get_tensor_by_name("state_1:0")`,
          ),
        })),
      collection:
        p.version === 1 &&
        (() => ({
          turn: under("penalise", 'tf.add_to_collection("penalties", t)'),
          term: 'sum(tf.get_collection("penalties"))',
        })),
      "variable is written":
        p.version === 2 &&
        (() => {
          const tally = p.define("tally", (name) => `${name} = tf.Variable(0.0, dtype=tf.float64)`);
          p.closing.push(show(p, "tally", `${tally}.numpy()`));
          return { turn: under("tally", `${tally}.assign_add(k + 1)`) };
        }),
    },
    0.7,
  );
}

function chain(p) {
  const [start, h] = stateOf(p);
  // The strands go first, so that their many hazards find room.
  const strands = [
    p.chance(0.4) && collecting(p, h),
    hazardousStrand(p, h),
    p.chance(0.5) && summing(p),
    p.chance(0.35) && branching(p, h),
  ].filter(Boolean);
  const step = [
    `t = ${expression(p, p.pick(["x", "w", "rows[k]"]), [p.aliasOfState ?? h])}`,
    `${h} = ${p.chance(0.5) ? expression(p, h, ["t", "w"]) : bounded(p, `${h} * w + t`)}`,
  ];
  const all = (place) => strands.map((strand) => strand[place]).filter(Boolean);
  return [
    start,
    all("before"),
    loop(p, step, ...all("turn")),
    all("after"),
    `result = ${[h, ...all("term")].join(" + ")}`,
  ];
}

/** Turns that do not depend on each other. */
function series(p) {
  const item = expression(p, p.pick(["rows[k]", "rows[k]", "x"]), ["w"]);
  return p.pick([
    () => [`total = ${zero(p)}`, loop(p, `total += ${item}`), "result = total"],
    () => ["terms = []", loop(p, `terms.append(${item})`), "result = tf.stack(terms)"],
  ])();
}

function comprehension(p) {
  const [source, clause] = p.pick([
    ["rows[k]", `for k in range(${turnCount(p)})`],
    ["rows[k]", `for k in range(${turnCount(p)})`],
    ["row", `for k, row in enumerate(tf.unstack(rows[:${turnCount(p)}]))`],
  ]);
  const filter = p.perhaps({ "filter under a flag": () => ` if k % 2 or not ${p.flag("thin")}` });
  const terms = `[${expression(p, source, ["w"])} ${clause}${filter}]`;
  return p.pick([
    `result = tf.stack(${terms})`,
    `result = tf.add_n(${terms})`,
    `result = x + sum(${terms})`,
    [`terms = ${terms}`, "result = tf.concat(terms, 0)"],
  ]);
}

function reduction(p) {
  p.usualTurns = 220;
  const step = `lambda h, k: ${expression(p, "h", ["w"])}`;
  return `result = functools.reduce(${step}, range(${p.turns()}), x)`;
}

/** With no arguments, `add_n` holds just enough memory for a warning. */
function heavySum(p) {
  p.usualTurns = 9;
  const copies = p.option("copies", 700_000, [1, 4]);
  const term = steadyExpression(p, "wide");
  return [
    `wide = tf.tile(x * w, [${copies}])`,
    `result = tf.reduce_max(tf.add_n([${term} + k for k in range(${p.turns()})]))`,
  ];
}

function computation(p) {
  const write = p.chance(0.03)
    ? p.pick([reduction, heavySum])
    : p.pick([chain, chain, chain, chain, series, comprehension]);
  const code = lines(write(p));
  const usesRows = code.some((line) => line.includes("rows["));
  const rows = usesRows && array(p, `2 * ${turnCount(p)} + 1`, p.width);
  return { code, rows };
}

function begin(p) {
  p.usualTurns = p.pick([24, 32]);
  chooseData(p);
  const hasGradient = !p.isWhole && p.chance(0.15);
  return { hasGradient, ...computation(p) };
}

export function unrolledInSession(p) {
  const { code, rows, hasGradient } = begin(p);
  const isFed = p.chance(0.5);
  const feed = isFed ? ", {x: start}" : "";
  const shape = p.chance(0.7) ? `[${p.width}]` : "[None]";
  const inputs = `x, w${rows ? ", rows" : ""}`;
  const outputs = ["result", p.hasDraws && "noise", p.probe && "seen"].filter(Boolean).join(", ");
  const isInFunction = p.chance(0.35);
  if (isInFunction) p.definitions.push(block(`def model(${inputs})`, code, `return ${outputs}`));
  const otherCaller =
    isInFunction &&
    p.perhaps({
      "other caller": () =>
        block(
          `if ${p.flag("other")}`,
          p.later.splice(0),
          `${outputs} = model(${inputs.replace("x", "x + w")})`,
        ),
    });
  const fedProbe = `{${isFed ? "x: start, " : ""}${p.probe}: start}`;
  const drawn = `sess.run(tf.stack(noise)${feed})`;
  return experiment(
    p,
    p.hasDraws && graphSeed(p),
    `start = ${array(p, p.width)}`,
    `x = ${isFed ? `tf.placeholder(${p.dtype}, ${shape})` : "tf.constant(start)"}`,
    `w = tf.${p.pick(["constant", "Variable"])}(${array(p, p.width)})`,
    rows && `rows = tf.constant(${rows})`,
    isInFunction ? `${outputs} = model(${inputs})` : code,
    otherCaller,
    hasGradient && "slope = tf.gradients(tf.reduce_sum(result + w), w)[0]",
    inSession(
      p,
      show(p, "result", `sess.run(result${feed})`),
      isFed && show(p, "doubled", "sess.run(result, {x: start * 2})"),
      hasGradient && show(p, "slope", `sess.run(slope${feed})`),
      p.probe && block(`if ${p.flag("probe")}`, show(p, "fed", `sess.run(result, ${fedProbe})`)),
      p.hasDraws && [`first = ${drawn}`, showDistinct("first")],
    ),
    p.hasDraws &&
      block("with tf.Session() as sess", `print("repeats", np.array_equal(first, ${drawn}))`),
  );
}

/** The plainest chain: one tensor at the top level, which a session can also advance by turns. */
export function bareChain(p) {
  p.usualTurns = 32;
  chooseData(p);
  const step = `h = ${steadyExpression(p, "h", ["w"])}`;
  const under = (...statements) => block(`if ${p.flag("extra")}`, statements);
  const hazard = p.perhaps(
    {
      "chain is run twice": () => under(show(p, "again", "sess.run(h)")),
      "chain is fed": () => under(show(p, "fed", "sess.run(h, {x: start * 2})")),
      "chain is built on": () => under(show(p, "more", "sess.run(h + x)")),
      "variables are listed": () => under("print(len(tf.global_variables()))"),
    },
    0.7,
  );
  return [
    `start = ${array(p, p.width)}`,
    "x = tf.constant(start)",
    `w = tf.constant(${array(p, p.width)})`,
    "h = x",
    block(`for k in range(${turnCount(p)})`, p.inTurn, step),
    block("with tf.Session() as sess", show(p, "h", "sess.run(h)"), hazard),
  ];
}

export function unrolledInFunction(p) {
  const { code, rows, hasGradient } = begin(p);
  const isTapeInside = hasGradient && p.chance(0.6);
  const body = isTapeInside
    ? [
        block("with tf.GradientTape() as tape", code, "loss = tf.reduce_sum(result + w)"),
        "result = result + tape.gradient(loss, w)",
      ]
    : code;
  const decorator = p.choose(
    [() => "@tf.function"],
    {
      XLA: () => `@tf.function(jit_compile=${p.flag("xla")})`,
      "no AutoGraph": () => `@tf.function(autograph=not ${p.flag("plain")})`,
    },
    0.15,
  );
  const ending = p.hasDraws ? "return result, tf.stack(noise)" : "return result";
  const isMethod = p.chance(0.3);
  const parameters = `${isMethod ? "self, " : ""}x${rows ? ", rows" : ""}`;
  const defined = [decorator, block(`def model(${parameters})`, body, ending)];
  const call = (x) => `${isMethod ? "net." : ""}model(${x}${rows ? ", rows" : ""})`;
  const use = (label, x) => [
    `${p.hasDraws ? "value, drawn" : "value"} = ${call(x)}`,
    show(p, label, "value"),
    p.hasDraws && showDistinct("drawn"),
  ];
  const otherCaller = p.perhaps(
    {
      "other caller": () =>
        block(`if ${p.flag("other")}`, use("other", p.pick(["tf.stack([x, x + 1])", "x[0]"]))),
      "runs eagerly": () =>
        block(`if ${p.flag("eager")}`, "tf.config.run_functions_eagerly(True)", use("eager", "x")),
    },
    0.15,
  );
  return [
    p.hasDraws && graphSeed(p),
    `w = tf.Variable(${array(p, p.width)})`,
    isMethod ? [block("class Net(tf.Module)", defined), "net = Net()"] : defined,
    `x = tf.constant(${array(p, p.width)})`,
    rows && `rows = tf.constant(${rows})`,
    guarded(
      p,
      hasGradient && !isTapeInside
        ? [
            block("with tf.GradientTape() as tape", use("result", "x"), "loss = value + w"),
            show(p, "slope", "tape.gradient(loss, w)"),
          ]
        : use("result", "x"),
      p.later.splice(0),
      use("doubled", "x * 2"),
      otherCaller,
    ),
  ];
}
