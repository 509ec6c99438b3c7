// 2.x programs whose tf.function is traced again and again: for new values, for new shapes, or
// because it is made anew.
import { block } from "./draft.js";
import { guarded, loop } from "./loops.js";
import { array, chooseData, expression, show, steadyExpression } from "./tensors.js";

/** The statements of a function of `x`, which end in its result `y`. */
function bodyOf(p, write, hazards) {
  const first = `y = ${write(p, "x", ["w"])}`;
  const branch = p.chance(0.3) && block(`if ${p.flag("extra")}`, `y = ${write(p, "y")}`);
  const guardedHazard = p.perhaps(hazards, 0.4);
  return [
    first,
    branch,
    guardedHazard && block(`if ${p.flag("special")}`, guardedHazard),
    p.chance(0.25) && "w.assign_add(tf.ones_like(w))",
    "return y",
  ];
}

/** Defines a tf.function, at the top level or as a method, and gives its name. */
function traced(p, parameters, body) {
  if (p.chance(0.7)) {
    p.definitions.push("@tf.function", block(`def update(${parameters})`, body));
    return "update";
  }
  const method = ["@tf.function", block(`def update(self, ${parameters})`, body)];
  p.definitions.push(block("class Trainer", method), "trainer = Trainer()");
  return "trainer.update";
}

function begin(p) {
  p.usualTurns = 12;
  chooseData(p);
  p.definitions.push(
    `w = tf.Variable(${array(p, p.width)})`,
    `start = tf.constant(${array(p, p.width)})`,
  );
}

/** Calls in a loop, once more after it, and perhaps in one of the `otherCalls` under a flag. */
function calls(p, turn, lastCall, otherCalls = {}) {
  const other = p.perhaps(otherCalls, 0.4);
  return guarded(
    p,
    loop(p, turn),
    lastCall && [p.later.splice(0), show(p, "last", lastCall)],
    other && block(`if ${p.flag("other")}`, show(p, "other", other)),
    show(p, "w", "w.numpy()"),
  );
}

export function retracedByValue(p) {
  begin(p);
  const body = bodyOf(p, expression, {
    "argument indexes a list": () => "y = y * [2, 3, 4][k % 3]",
    "argument sets a shape": () => "y = tf.stack([y] * (k % 2 + 1))",
    "argument is a key": () => "y = y * {0: 2, 1: 5}.get(k, 3)",
    "argument is formatted": () => 'y = y * len("%d" % (k * 5))',
  });
  const update = traced(p, "x, k", body);
  const call = p.pick([`${update}(start, k)`, `${update}(start + k, k=k)`]);
  return calls(p, show(p, "y", call), p.chance(0.5) && `${update}(start, 1)`, {
    "other caller with a float": !p.isWhole && (() => `${update}(start, 2.5)`),
    "other caller with a big integer": !p.isWhole && (() => `${update}(start, 2 ** 33)`),
    "other caller with another shape": () => `${update}(tf.stack([start, start]), 2)`,
  });
}

export function retracedByShape(p) {
  begin(p);
  const body = bodyOf(p, steadyExpression, {
    "static length": () => p.pick(["y = y * x.shape[0]", "y = y * len(x)"]),
    "branch on the length": () => block("if x.shape[0] == 1", "y = y + 1"),
    "rows are unstacked": () => "y = tf.add_n(tf.unstack(y))",
  });
  const update = traced(p, "x", body);
  const batch = `tf.constant(${array(p, "k + 1", p.width)})`;
  return calls(p, show(p, "y", `${update}(${batch})`), p.chance(0.5) && `${update}(start[None])`, {
    "other caller with another rank": () => `${update}(start)`,
    "other caller with a list": () => `${update}([2])`,
    "other caller with another width": () => `${update}(tf.ones([2, 1], ${p.dtype}))`,
  });
}

export function madeAnew(p) {
  begin(p);
  const body = bodyOf(p, p.pick([expression, steadyExpression]), {
    "closure indexes a list": () => "y = y * [2, 3, 4][k % 3]",
  });
  const inner = ["@tf.function", block("def update(x)", body)];
  const through = (callee) =>
    calls(p, show(p, "y", `${callee}(start, k)`), `${callee}(start * 2, 1)`, {
      "other caller with another shape": () => `${callee}(tf.stack([start, start]), 2)`,
      "other caller with a float": !p.isWhole && (() => `${callee}(start, 2.5)`),
    });
  return p.pick([
    () => calls(p, [inner, show(p, "y", "update(start + k)")], p.chance(0.5) && "update(start)"),
    () => {
      p.definitions.push(block("def predict(x, k)", inner, "return update(x)"));
      return through("predict");
    },
    () => {
      const method = block("def predict(self, x, k)", inner, "return update(x)");
      p.definitions.push(block("class Model", method), "model = Model()");
      return through("model.predict");
    },
    () => {
      p.definitions.push(block("def update(x, k)", body));
      return calls(p, show(p, "y", `tf.function(update)(start + k, ${p.pick(["k", "1"])})`));
    },
  ])();
}
