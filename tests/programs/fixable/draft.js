// A program while it is being written: its command-line options, and the places where one part
// leaves statements for another to lay out.
import { chooser } from "../chooser.js";

const MOST_HAZARDS = 3;

/** Parts give lines in nested arrays, with anything falsy for a line that is left out. */
export const lines = (...parts) => parts.flat(Number.POSITIVE_INFINITY).filter(Boolean);
export const block = (head, ...body) => [`${head}:`, ...lines(body).map((line) => `    ${line}`)];

export class Draft {
  /** Lines at the top of the module. */
  definitions = [];
  /** Statements for the start of each turn, where `k` is the counter. */
  inTurn = [];
  /** Statements that come between one use of the faulty code and the next. */
  later = [];
  /** Statements for the end of the module. */
  closing = [];
  /** The names of the hazards that were chosen. */
  hazards = [];
  /** How often the faulty code repeats with no arguments. The fault sets it. */
  usualTurns = 0;
  /** Whether something happens only after the usual turns. */
  changesLate = false;

  #options = new Map();
  #names = new Map();

  constructor(seed) {
    Object.assign(this, chooser(seed));
    this.isHazardous = this.chance(0.55);
    this.usesArgparse = this.chance(0.5);
  }

  /** A name that the program does not have yet. */
  name(stem) {
    const count = (this.#names.get(stem) ?? 0) + 1;
    this.#names.set(stem, count);
    return count === 1 ? stem : `${stem}${count}`;
  }

  /** Defines a module-level name, from the lines that `write` gives for it. */
  define(stem, write) {
    const name = this.name(stem);
    this.definitions.push(write(name));
    return name;
  }

  /**
   * Calls one of the `plain` parts, or now and then one of the `hazards`, which go by name.
   * A part that does not suit the program is given as `false`.
   */
  choose(plain, hazards = {}, share = 0.3) {
    const names = Object.keys(hazards).filter((name) => hazards[name]);
    const hasRoom = this.isHazardous && this.hazards.length < MOST_HAZARDS;
    if (!hasRoom || names.length === 0 || !this.chance(share)) {
      return this.pick(plain.filter(Boolean))();
    }
    const name = this.pick(names);
    this.hazards.push(name);
    return hazards[name]();
  }

  /** One of the hazards, or nothing. */
  perhaps(hazards, share = 0.3) {
    return this.choose([() => ""], hazards, share);
  }

  /** An expression that is false with no arguments. */
  flag(name) {
    return this.#declare(name, { isFlag: true });
  }

  /** An expression that is `usual` with no arguments, and otherwise one of the `others`. */
  option(name, usual, others, type = "int") {
    return this.#declare(name, { usual, others, type });
  }

  /** An expression for the number of turns. */
  turns() {
    return this.option("turns", this.usualTurns, [2, 3, 3, 4]);
  }

  /** A condition on the counter that no turn meets with no arguments. */
  late() {
    if (this.chance(this.usualTurns > 20 ? 0.8 : 0.6)) {
      return `k >= ${this.option("switch", 1000, [1, 2])}`;
    }
    this.changesLate = true;
    return `k >= ${this.usualTurns + 2}`;
  }

  #declare(name, option) {
    if (!this.#options.has(name)) this.#options.set(name, option);
    return this.usesArgparse ? `args.${name}` : name.toUpperCase();
  }

  #optionLines() {
    const options = [...this.#options];
    if (this.usesArgparse) {
      const declared = options.map(([name, { isFlag, usual, type }]) => {
        const how = isFlag ? 'action="store_true"' : `type=${type}, default=${usual}`;
        return `parser.add_argument("--${name}", ${how})`;
      });
      return ["parser = argparse.ArgumentParser()", declared, "args = parser.parse_args()"];
    }
    return options.map(([name, { isFlag, usual, type }]) => {
      const given = `"--${name}" in sys.argv`;
      const value = `${type}(sys.argv[sys.argv.index("--${name}") + 1])`;
      return `${name.toUpperCase()} = ${isFlag ? given : `${value} if ${given} else ${usual}`}`;
    });
  }

  /** The whole program, around the faulty code. */
  source(main) {
    const code = lines(this.#optionLines(), this.definitions, main, this.closing).join("\n");
    const modules = ["argparse", "functools", "itertools", "math", "sys"];
    const used = modules.filter((module) => new RegExp(`(?<![\\w.])${module}\\.`).test(code));
    const imports = [...used, "numpy as np", "tensorflow as tf"].map((name) => `import ${name}`);
    return `${imports.join("\n")}\n${code}\n`;
  }

  /** Command lines to compare under: one with every option, and one or two with some. */
  commandLines() {
    const commandLine = (share, turns) =>
      [...this.#options].flatMap(([name, { isFlag, others }]) => {
        if (name === "turns") return ["--turns", `${turns ?? this.pick(others)}`];
        if (!this.chance(share)) return [];
        return isFlag ? [`--${name}`] : [`--${name}`, `${this.pick(others)}`];
      });
    const all = [commandLine(1), commandLine(0.5, this.int(0, 1))];
    // The usual turns are dear to unroll on TensorFlow, and one hazard can hide another.
    if (this.changesLate) all.push(commandLine(0.3, this.usualTurns + 4));
    else if (this.chance(0.04)) all.push([]);
    else if (this.hazards.length > 1) all.push(commandLine(0.5));
    return [...new Map(all.map((args) => [args.join(" "), args])).values()];
  }
}
