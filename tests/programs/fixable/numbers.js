// Python numbers for a turn whose counter is `k`, and the state behind them. All are positive, so
// that no sum cancels and a relative tolerance holds. In a program with `isWhole` all are integers.
import { block } from "./draft.js";

export const literal = (p) =>
  p.isWhole ? `${p.int(2, 9)}` : p.pick(["0.25", "0.5", "0.9", "1.1", "1.5", "2.0", "3"]);

/** A value that no `literal` has. */
const changed = (p) => (p.isWhole ? `${p.int(11, 19)}` : p.pick(["0.01", "0.7", "4.5"]));

function arithmetic(p) {
  const whole = ["(k % 3 + 1)", "(k + 1)", "(k // 2 + 1)", "(min(k, 4) + 1)"];
  const real = [
    "(1.0 / (k + 2))",
    "0.9 ** k",
    "(k / 50 + 0.1)",
    "math.sqrt(k + 1)",
    "float(k + 1)",
  ];
  return p.pick(p.isWhole ? whole : [...whole, ...real]);
}

function table(p) {
  const items = `[${Array.from({ length: 4 }, () => literal(p)).join(", ")}]`;
  const isArray = !p.isWhole && p.chance(0.4);
  return p.define("rates", (name) => `${name} = ${isArray ? `np.array(${items}, float)` : items}`);
}

/** A place that holds a number: how to `read` it, and the ways to write it. */
function setting(p) {
  const value = literal(p);
  const alias = (name) => p.define("shared", (other) => `${other} = ${name}`);
  const setter = (...body) =>
    p.define("adjust", (name) => block(`def ${name}(value)`, body)).concat(`(${changed(p)})`);
  return p.pick([
    () => {
      const type = p.define("Config", (name) =>
        block(`class ${name}`, block("def __init__(self)", `self.rate = ${value}`)),
      );
      const config = p.define("config", (name) => `${name} = ${type}()`);
      const writes = [
        () => `${config}.rate = ${changed(p)}`,
        () => `${alias(config)}.rate = ${changed(p)}`,
        () => `setattr(${config}, "rate", ${changed(p)})`,
        () => setter(`${config}.rate = value`),
      ];
      return { read: `${config}.rate`, writes };
    },
    () => {
      const params = p.define("params", (name) => `${name} = {"rate": ${value}, "depth": 2}`);
      const writes = [
        () => `${params}["rate"] = ${changed(p)}`,
        () => `${alias(params)}["rate"] += 1`,
        () => `${params}.update(rate=${changed(p)})`,
        () => setter(`${params}["rate"] = value`),
      ];
      return { read: p.pick([`${params}["rate"]`, `${params}.get("rate")`]), writes };
    },
    () => {
      const rate = p.define("rate", (name) => `${name} = ${value}`);
      return { read: rate, writes: [() => setter(`global ${rate}`, `${rate} = value`)] };
    },
    () => {
      const rates = table(p);
      const writes = [
        () => `${rates}[1] = ${changed(p)}`,
        () => `${alias(rates)}[1] += 1`,
        () => setter(`${rates}[1] = value`),
      ];
      return { read: `${rates}[1]`, writes };
    },
  ])();
}

/** A setting that is written where `statements` go, if the `condition` holds. */
function changingSetting(p, statements, condition) {
  const { read, writes } = setting(p);
  statements.push(block(`if ${condition}`, p.pick(writes)()));
  if (p.chance(0.7)) return read;
  return `${p.define("current", (name) => block(`def ${name}()`, `return ${read}`))}()`;
}

/** A call that counts how often it is made, and gives another value after some time. */
function hiddenCounter(p) {
  const result = `return ${literal(p)} if not ${p.late()} else ${changed(p)}`;
  const call = (write) => `${p.define("next_rate", write)}()`;
  return p.pick([
    () => {
      const state = p.define("state", (name) => `${name} = {"calls": 0}`);
      const count = [`k = ${state}["calls"]`, `${state}["calls"] += 1`];
      return call((name) => block(`def ${name}()`, count, result));
    },
    () => call((name) => block(`def ${name}(past=[])`, "k = len(past)", "past.append(k)", result)),
    () => {
      const clock = p.define("clock", (name) => `${name} = itertools.count()`);
      return call((name) => block(`def ${name}()`, `k = next(${clock})`, result));
    },
    () => {
      const type = p.define("Annealer", (name) =>
        block(
          `class ${name}`,
          "reads = 0",
          "@property",
          block("def rate(self)", "k = self.reads", "self.reads += 1", result),
        ),
      );
      return `${p.define("annealer", (name) => `${name} = ${type}()`)}.rate`;
    },
  ])();
}

function schedule(p, ...body) {
  return `${p.define("schedule", (name) => block(`def ${name}(k)`, body))}(k)`;
}

/** The counter, moved to where its powers do not fit in 32 bits. */
const farCounter = (p) => `(k + ${p.option("resume", 0, [1300, 50_000, 3_000_000_000])})`;

/** A number that does not depend on the counter. */
export function steadyNumber(p) {
  return p.choose(
    [
      () => literal(p),
      () => literal(p),
      () => setting(p).read,
      () => (p.isWhole ? p.option("gain", 2, [3, 5]) : p.option("gain", 0.5, [0.125, 2], "float")),
    ],
    {
      "setting changes later": () => changingSetting(p, p.later, p.flag("retune")),
      "setting changes under a flag": () =>
        changingSetting(p, p.inTurn, `${p.flag("anneal")} and k`),
      "setting changes late": () => changingSetting(p, p.inTurn, p.late()),
      "helper with hidden state": () => hiddenCounter(p),
      "integer or float": !p.isWhole && (() => p.option("scale", 1, [0.5, 2.5], "float")),
    },
    0.12,
  );
}

/** A number that may depend on the counter. */
export function number(p) {
  if (p.chance(0.45)) return steadyNumber(p);
  return p.choose(
    [
      () => arithmetic(p),
      () => arithmetic(p),
      () => `${table(p)}[k % 4]`,
      () => schedule(p, `return ${arithmetic(p)}`),
      () => `(${literal(p)} if k % 2 else ${changed(p)})`,
    ],
    {
      "late schedule": () =>
        p.pick([
          () => `(${changed(p)} if ${p.late()} else ${literal(p)})`,
          () => schedule(p, block(`if ${p.late()}`, `return ${changed(p)}`), "return 1"),
        ])(),
      "big integer": () =>
        p.pick([
          () => `(${farCounter(p)} ** 3 % 89 + 1)`,
          () => `((k + 1) * ${p.option("stride", 7, [1_234_567_891])} % 13 + 1)`,
          () => `((1 << (k % 4 + ${p.option("shift", 0, [30, 70])})) % 11)`,
        ])(),
      "float64 arithmetic":
        !p.isWhole &&
        (() => {
          const epoch = p.option("epoch", 0.5, [1.7e9], "float");
          return p.pick([
            `((${epoch} + 0.25 * (k + 1)) - ${epoch})`,
            `(math.sin(${epoch} + k) + 2)`,
            `((1 + 1e-9) ** (${epoch} + k))`,
          ]);
        }),
      "negative operand": () =>
        p.pick([
          (lag) => `((k - ${lag}) % 5 + 1)`,
          (lag) => `(abs(int((k - ${lag}) / 2)) + 1)`,
          (lag) => `${table(p)}[(k % 4) - ${lag}]`,
        ])(p.option("lag", 0, [3])),
      "division that can raise": () => {
        p.mayRaise = true;
        return `(12 // abs(k - ${p.option("pole", -1, [1])}) + 1)`;
      },
      "table changes": () => {
        const rates = table(p);
        p.inTurn.push(block(`if ${p.flag("adapt")}`, `${rates}[(k + 1) % 4] += 1`));
        return `${rates}[k % 4]`;
      },
    },
    0.2,
  );
}
