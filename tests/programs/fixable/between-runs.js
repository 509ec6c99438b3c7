// 1.x programs that make ops between runs: a few in each turn, or a whole model for each item.
import { block, lines } from "./draft.js";
import { experiment, inSession, loop, turnCount } from "./loops.js";
import { number } from "./numbers.js";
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

/** A NumPy operand of a turn, and the statements that come `before` the loop. */
function batchOf(p) {
  const batches = (rows) => ({
    before: `data = ${array(p, rows, p.width)}`,
    batch: "data[2 * k:2 * k + 2]",
  });
  return p.choose(
    [
      () => batches(`4 * ${turnCount(p)} + 2`),
      () => ({
        before: `data = ${array(p, `2 * ${turnCount(p)} + 1`, p.width)}`,
        batch: "data[k]",
      }),
      () => ({ before: `data = ${array(p, p.width)}`, batch: "data + k" }),
    ],
    {
      "short last batch": () => batches(p.option("samples", 100, [1, 3, 5])),
      "rank under a flag": () => ({
        before: `data = ${array(p, "4", p.width)}`,
        batch: `data[k % 4] if ${p.flag("single")} else data[k % 2:k % 2 + 2]`,
      }),
      "batch changed in place": () => {
        p.inTurn.push(block(`if ${p.flag("augment")}`, "data += 1"));
        return { before: `data = ${array(p, p.width)}`, batch: "data" };
      },
    },
  );
}

/** Statements that make ops from `w`, `batch` and `k`, run them, and leave a `value`. */
function buildAndRun(p) {
  const fetch = (tensor) =>
    `value = ${p.pick([`sess.run(${tensor})`, `sess.run(${tensor})`, `${tensor}.eval(session=sess)`])}`;
  const branch = () =>
    p.chance(0.3) && block(`if ${p.flag("extra")}`, `y = ${expression(p, "y", ["w"])}`);
  const reduced = () => p.pick(["y", "tf.reduce_sum(y)", "tf.reduce_max(y)"]);
  const ofBatch = () => p.pick(["w * batch", "tf.constant(batch) + w", "tf.add(w, batch)"]);
  return p.choose(
    [
      () => [`y = ${expression(p, "w")}`, branch(), fetch(reduced())],
      () => [`z = ${ofBatch()}`, `y = ${expression(p, "z")}`, branch(), fetch(reduced())],
      () => [`z = ${ofBatch()}`, `y = ${steadyExpression(p, "z")}`, fetch(reduced())],
      () => fetch(`tf.assign(w, ${expression(p, "w")})`),
      () => fetch(`w.assign_add(tf.ones_like(w) * ${number(p)})`),
      () => [
        `fresh = np.full(${p.width}, batch.sum() + ${number(p)}, ${p.dtype})`,
        `sess.run(${p.pick(["tf.assign(w, fresh)", "w.assign(fresh)"])})`,
        "value = sess.run(w)",
      ],
      () => fetch(`w[k % ${p.width}]`),
    ],
    {
      "dtype comes from the number": () => fetch(`tf.square(${number(p)})`),
      "number sets a shape": () => fetch(`tf.tile(w, [k % ${p.option("cycle", 1, [2, 3])} + 1])`),
      "op chosen by a flag": () => [
        `reduce = tf.reduce_max if ${p.flag("peak")} and k % 2 else tf.reduce_sum`,
        fetch(`reduce(${ofBatch()})`),
      ],
      "second run under a flag": () => [
        `y = ${expression(p, "w")}`,
        fetch("y"),
        block(
          `if ${p.flag("debug")}`,
          show(p, "debug", p.pick(["sess.run(y)", "sess.run(y + w)"])),
        ),
      ],
      "name printed": () => [
        `y = tf.identity(${expression(p, "w")}, name="score_%d" % k)`,
        fetch("y"),
        block(`if ${p.flag("tap")}`, show(p, "tapped", 'sess.run("score_%d:0" % k)')),
      ],
      draws: () => {
        p.hasDraws = true;
        return fetch(draw(p));
      },
    },
    0.25,
  );
}

/** Leaves the statements in the loop, or moves them to a function or a method with its `call`. */
function placed(p, statements) {
  const body = [statements, "return value"];
  return p.pick([
    () => ({ turn: statements }),
    () => ({ turn: statements }),
    () => {
      p.definitions.push(block("def evaluate(sess, w, batch, k)", body));
      return { call: (batch, k) => `evaluate(sess, w, ${batch}, ${k})` };
    },
    () => ({
      before: block("def evaluate(batch, k)", body),
      call: (batch, k) => `evaluate(${batch}, ${k})`,
    }),
    () => {
      const ownBody = lines(body).map((line) => line.replace(/\b(w|sess)\b/g, "self.$1"));
      p.definitions.push(
        block(
          "class Agent",
          block("def __init__(self, sess, w)", "self.sess = sess", "self.w = w"),
          block("def evaluate(self, batch, k)", ownBody),
        ),
      );
      return {
        before: "agent = Agent(sess, w)",
        call: (batch, k) => `agent.evaluate(${batch}, ${k})`,
        swap: "agent.w = spare",
      };
    },
  ])();
}

const showValues = (p) =>
  p.hasDraws ? showDistinct("values") : block("for value in values", show(p, "value", "value"));

export function opsBetweenRuns(p) {
  p.usualTurns = 13;
  chooseData(p);
  const { before, batch } = batchOf(p);
  const place = placed(p, buildAndRun(p));
  const another = (...args) => `values.append(${place.call(...args)})`;
  const under = (...statements) => block(`if ${p.flag("other")}`, statements);
  const ones = (shape) => `np.ones(${shape}, ${p.dtype})`;
  const otherCaller =
    place.call &&
    p.perhaps({
      "other caller": () => under(another(ones(`(3, 1, ${p.width})`), "3")),
      "other caller with a list": () => under(another(`${ones(p.width)}.tolist()`, "2")),
      "attribute is replaced": place.swap && (() => under(place.swap, another(ones(p.width), "1"))),
    });
  const turns = loop(
    p,
    [`batch = ${batch}`, place.call ? `value = ${place.call("batch", "k")}` : place.turn],
    "values.append(value)",
  );
  const wholeLoop = p.choose(
    [() => turns],
    {
      "loop under a flag": () => block(`if not ${p.flag("skip")}`, turns),
    },
    0.08,
  );
  return experiment(
    p,
    p.hasDraws && graphSeed(p),
    `w = tf.Variable(${array(p, p.width)})`,
    place.swap && `spare = tf.Variable(${array(p, p.width)} + 1)`,
    before,
    "values = []",
    inSession(
      p,
      place.before,
      wholeLoop,
      place.call && [p.later.splice(0), p.chance(0.5) && another(ones(p.width), "1")],
      otherCaller,
      show(p, "w", "sess.run(w)"),
    ),
    showValues(p),
  );
}

/** A tensor that is extended in every turn, and run from its start each time. */
export function chainBetweenRuns(p) {
  p.usualTurns = 13;
  chooseData(p);
  const step = `h = ${expression(p, "h", p.pick([[], ["w"]]))}`;
  const under = (...statements) => block(`if ${p.flag("extra")}`, statements);
  const hazard = p.perhaps(
    {
      "chain's input changes": () => ({ turn: under("sess.run(bump)") }),
      "chain is fed": () => ({ after: under(show(p, "fed", "sess.run(h, {x: start * 2})")) }),
      "variables are reset": () => ({
        after: under("sess.run(tf.global_variables_initializer())"),
      }),
      "variables are listed": () => ({ after: under("print(len(tf.global_variables()))") }),
    },
    0.5,
  );
  return experiment(
    p,
    `start = ${array(p, p.width)}`,
    "h = x = tf.constant(start)",
    `w = tf.Variable(${array(p, p.width)})`,
    "bump = tf.assign_add(w, start)",
    inSession(
      p,
      loop(p, step, hazard.turn, show(p, "h", "sess.run(h)")),
      hazard.after,
      show(p, "end", "sess.run(h)"),
    ),
  );
}

export function modelPerItem(p) {
  p.usualTurns = 11;
  chooseData(p, { allowsIntegers: false });
  const size = p.choose(
    [() => p.width, () => p.width, () => "k % 3 + 1"],
    {
      "size varies under a flag": () => `k % ${p.option("cycle", 1, [2, 3])} + 1`,
    },
    0.15,
  );
  const under = (...statements) => block(`if ${p.flag("keep")}`, statements);
  const hazard = p.perhaps(
    {
      "random start": () => {
        p.hasDraws = true;
        return { build: `luck = tf.Variable(${draw(p)})`, fetch: "luck" };
      },
      "graph's seed is read": () => ({
        before: "tf.set_random_seed(5)",
        after: under('print("seed", tf.get_default_graph().seed)'),
      }),
      "names in a checkpoint": () => ({
        name: p.pick([', name="w_%d" % k', ', name="w"']),
        inSession: under('tf.train.Saver([w]).save(sess, "./model", write_meta_graph=False)'),
        after: under('print(tf.train.list_variables("./model"))'),
      }),
      "variables are listed": () => ({ after: under("print(len(tf.trainable_variables()))") }),
      "tensor from outside": () => ({
        before: `offset = tf.constant(2, ${p.dtype})`,
        build: under("loss = loss + offset"),
      }),
      "earlier tensor used afterwards": () => ({
        before: `probe = tf.constant(2, ${p.dtype}) * 3`,
        after: under(show(p, "probe", "tf.Session().run(probe)")),
      }),
      "models are kept": () => ({
        before: "losses = []",
        build: under("losses.append(loss)"),
        after: under(inSession(p, show(p, "losses", "sess.run(losses)"))),
      }),
    },
    0.7,
  );
  const start = p.pick([`tf.ones([${size}], ${p.dtype})`, `np.full(${size}, k + 1, ${p.dtype})`]);
  const model = [
    `w = tf.Variable(${start}${hazard.name ?? ""})`,
    `loss = tf.reduce_sum(${p.pick([expression, steadyExpression])(p, "w")})`,
    `train = ${p.pick([
      () => `tf.assign(w, ${steadyExpression(p, "w")})`,
      () => "tf.train.GradientDescentOptimizer(0.01).minimize(-loss, var_list=[w])",
    ])()}`,
  ];
  const isInFunction = p.chance(0.4);
  if (isInFunction) p.definitions.push(block("def build(k)", model, "return w, loss, train"));
  const turn = [
    isInFunction ? "w, loss, train = build(k)" : model,
    hazard.build,
    block(
      "with tf.Session() as sess",
      "sess.run(tf.global_variables_initializer())",
      "sess.run(train)",
      `values.append(sess.run(${hazard.fetch ?? "loss"}))`,
      hazard.inSession,
    ),
  ];
  return experiment(
    p,
    p.hasDraws && graphSeed(p),
    hazard.before,
    "values = []",
    loop(p, turn),
    hazard.after,
    showValues(p),
  );
}

/** A chain of ops for each sentence, over one shared variable. */
export function chainPerItem(p) {
  p.usualTurns = 12;
  chooseData(p);
  const length = p.choose([() => "k % 3 + 3"], {
    "empty item": () => `k % 3 + ${p.option("shortest", 3, [0])}`,
  });
  const step = `h = ${bounded(p, `${steadyExpression(p, "h")} + table[word]`)}`;
  const turn = [
    `sentence = [(k + j) % 5 for j in range(${length})]`,
    `h = tf.ones([${p.width}], ${p.dtype})`,
    block("for word in sentence", step),
    show(p, "h", "sess.run(h)"),
  ];
  return experiment(
    p,
    `table = tf.Variable(${array(p, "5", p.width)})`,
    inSession(p, loop(p, turn)),
  );
}
