// The Python around faulty code: loops of several forms, ways out of them, and what encloses them.
import { block } from "./draft.js";

function wayOut(p) {
  const when = () => `k == ${p.option("stop", -1, [0, 1, 2])}`;
  return p.perhaps(
    {
      break: () => block(`if ${when()}`, "break"),
      continue: () => block(`if ${when()}`, "continue"),
      exception: () => {
        p.mayRaise = true;
        return p.chance(0.5)
          ? block(`if ${when()}`, 'raise ValueError("diverged")')
          : `assert not ${when()}`;
      },
      "print under a flag": () => block(`if ${p.flag("verbose")}`, 'print("turn", k)'),
    },
    0.15,
  );
}

/** An expression for the number of turns, which is now and then a literal. */
export function turnCount(p) {
  p.count ??= p.changesLate || p.chance(0.96) ? p.turns() : `${p.usualTurns}`;
  return p.count;
}

/**
 * A loop whose counter `k` stays within twice the turns. Write the body first, since its parts
 * leave statements for each turn.
 */
export function loop(p, ...body) {
  const turns = turnCount(p);
  const exit = wayOut(p);
  const statements = body.filter(Boolean);
  const turn = [p.inTurn.splice(0), statements.toSpliced(p.int(0, statements.length), 0, exit)];
  const over = (items) => () => block(`for k in ${items}`, turn);
  const form = p.pick(
    [
      over(`range(${turns})`),
      over(`range(${turns})`),
      over(`range(${turns})`),
      over(`range(1, ${turns} + 1)`),
      over(`reversed(range(${turns}))`),
      !p.changesLate && over(`range(0, 2 * ${turns}, 2)`),
      () => block(`for k, unused in enumerate([0.5] * ${turns})`, turn),
      () => ["k = -1", block(`while k + 1 < ${turns}`, "k += 1", turn)],
    ].filter(Boolean),
  )();
  return p.choose(
    [() => form],
    {
      "counter used afterwards": () => [form, block(`if ${p.flag("report")}`, 'print("at", k)')],
      "underscore in use": () => ["_ = str", form, block(`if ${p.flag("report")}`, "print(_(7))")],
      "names that a fix likes": () => {
        const names = ["loop_body", "body", "step", "i", "x_in", "k_in", "feed", "build_ops"];
        const report = block(`if ${p.flag("report")}`, `print(${names.join(", ")})`);
        return [`${names.join(" = ")} = 7`, form, report];
      },
      "else of a loop": () => [
        form,
        block("else", block(`if ${p.flag("report")}`, 'print("done")')),
      ],
    },
    0.12,
  );
}

/** Catches what the program's own parts raise, so that the run still counts. */
export function guarded(p, ...code) {
  if (!p.mayRaise) return code;
  // AutoGraph raises some errors again as a class of its own.
  return [block("try", code), block("except Exception", 'print("gave up")')];
}

/** Puts 1.x code at the top level or in a function, which may be called on a second graph. */
export function experiment(p, ...code) {
  const body = guarded(p, code);
  const defined = block("def experiment()", body);
  const again = (...calls) => block(`if ${p.flag("again")}`, p.later.splice(0), calls);
  return p.choose(
    [() => body, () => body, () => [defined, "experiment()"]],
    {
      "second call": () => [defined, "experiment()", again("experiment()")],
      "second graph": () => [
        defined,
        "experiment()",
        p.pick([
          () => again("tf.reset_default_graph()", "experiment()"),
          () => again(block("with tf.Graph().as_default()", "experiment()")),
        ])(),
      ],
    },
    0.2,
  );
}

/** Runs the statements in a session `sess` whose variables are initialised. */
export function inSession(p, ...body) {
  const statements = ["sess.run(tf.global_variables_initializer())", body];
  if (p.chance(0.7)) return block("with tf.Session() as sess", statements);
  return ["sess = tf.Session()", statements];
}
