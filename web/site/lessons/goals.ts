// Checks a program against a lesson's goal. The program and the solution are both run on inputs drawn
// at random. The program must print the solution's numbers, and its graph must have computed them.
import type { Options } from "../../engine/options.ts";
import type { Backend, Report } from "../../engine/report.ts";
import { allGraphs, totalNodes } from "../../engine/summary.ts";
import { formatBytes, plural } from "../../engine/units.ts";
import watcher from "./_watch.py?raw";
import { drawInputs, type Inputs, literalOf, type Ranges, withInputs } from "./inputs.ts";

const largestGraph = (report: Report): number =>
  Math.max(0, ...allGraphs(report).map(({ nodes, inner = 0 }) => nodes + inner));

const MEASURES = {
  nodes: [totalNodes, (n) => `has ${plural(n, "node")}`],
  largest: [largestGraph, (n) => `has a graph of ${plural(n, "node")}`],
  graphBytes: [(r) => r.memory.graphBytes, (n) => `has ${formatBytes(n)} of GraphDef`],
  peakBytes: [(r) => r.memory.tensorPeakBytes, (n) => `has ${formatBytes(n)} of live tensors`],
  traces: [(r) => allGraphs(r).length, (n) => `makes ${plural(n, "trace")}`],
  runs: [(r) => r.sessionRuns, (n) => `makes ${plural(n, "session run")}`],
} satisfies Record<string, [(report: Report) => number, (amount: number) => string]>;

export interface Goal {
  text: string;
  most: Partial<Record<keyof typeof MEASURES, number>>;
  inputs: Ranges;
  backend?: Backend;
}

export interface Exercise {
  start: string;
  solved: string;
  goal: Goal;
}

export type Run = (source: string, options: Options) => Promise<Report>;

/** A number in a program's output. */
interface Answer {
  text: string;
  value: number;
  /** How far from it the true value may be. */
  tolerance: number;
}

/** What _watch.py saw. The answers are given by their indices. */
interface Watched {
  computed: number[];
  passedIn: number[];
  files: string[];
}

/** Each trial draws from its own part of the ranges, so no one value can pass them all. */
const TRIALS = 2;
const LIMITS = { seconds: 20, nodes: 100_000 };
const NUMBER = /(?<![\w.])-?\d+(?:\.(\d*))?(?:e[-+]?\d+)?/g;
/** Allows for float32 arithmetic that is done in another order. */
const RELATIVE_TOLERANCE = 2e-4;
/** A number that is printed with fewer is taken to have lost only zeros. */
const FEWEST_DECIMALS = 3;
const MOST_QUOTED = 60;

function numbersIn(output: string): Answer[] {
  return Array.from(output.matchAll(NUMBER), ([text, decimals = ""]) => {
    const rounding = 10 ** -Math.max(FEWEST_DECIMALS, decimals.length);
    return { text, value: +text, tolerance: RELATIVE_TOLERANCE * Math.abs(+text) + rounding };
  });
}

/** The answers are on the solution's lines that hold only numbers and arrays. */
function answersIn(stdout: string): Answer[] {
  const lines = stdout.split("\n").filter((line) => /^[\s[\]]*$/.test(line.replace(NUMBER, "")));
  return numbersIn(lines.join("\n"));
}

/** How a run failed, or exceeded one of the goal's limits, as words that follow "it". */
function excess({ most }: Goal, report: Report): string | undefined {
  const { error, ending } = report;
  if (ending === "stopped") return "was stopped";
  if (error?.cause === "limit") return `meets graphloop's limit on ${error.limit ?? "size"}`;
  if (error) return `raises ${error.type} on line ${error.lines.at(-1) ?? 1}`;
  if (ending !== "finished") return "does not finish";
  // A program that finished is sketched only if its run built nothing.
  if (report.basis !== "run" || allGraphs(report).length === 0) return "builds no graph";
  for (const [name, [measure, describe]] of Object.entries(MEASURES)) {
    const limit = most[name as keyof typeof MEASURES];
    if (limit !== undefined && measure(report) > limit) return describe(measure(report));
  }
  return undefined;
}

/** Anything else may be printed too, before, between or after the answers. */
function outputDifference(answers: Answer[], output: string): string | undefined {
  const printed = numbersIn(output);
  const fits = (a: Answer, b: Answer) =>
    Math.abs(a.value - b.value) <= Math.max(a.tolerance, b.tolerance);
  const missing = answers.find((answer) => !printed.some((number) => fits(answer, number)));
  if (missing && answers.length > 1) {
    const place = `result ${answers.indexOf(missing) + 1} of ${answers.length}`;
    return `should print ${missing.text} as ${place}, and does not`;
  }
  if (missing) {
    const last = output.trim().split("\n").at(-1)?.slice(-MOST_QUOTED);
    return `should print ${missing.text}, but ${last ? `its output ends in ${last}` : "prints nothing"}`;
  }
  const unmatched = [...answers];
  for (const number of printed) if (unmatched[0] && fits(unmatched[0], number)) unmatched.shift();
  return unmatched.length > 0 ? "prints the right values, but in the wrong sequence" : undefined;
}

async function watch(
  run: Run,
  source: string,
  inputs: Inputs,
  answers: Answer[],
  tf: Options["tf"],
): Promise<{ report: Report; output: string; watched?: Watched }> {
  const wanted = JSON.stringify(answers.map(({ value, tolerance }) => [value, tolerance]));
  const report = await run(withInputs(source, inputs, "import _watch; "), {
    tf,
    files: { "_watch.py": watcher, "_answers.json": wanted },
    example: "import _watch\n_watch.report()",
    limits: LIMITS,
  });
  // `tf.print` writes to standard error, ahead of the watcher's line.
  const [logged, line] = report.stderr.split(/\n(?=\{"computed")/);
  return { report, output: logged + report.stdout, watched: line && JSON.parse(line) };
}

interface Outcome {
  /** Words that follow "it". */
  fault?: string;
  isPassedThrough?: boolean;
}

async function trial(
  { solved, goal }: Exercise,
  source: string,
  { mode }: Report,
  inputs: Inputs,
  run: Run,
): Promise<Outcome> {
  const solution = await watch(run, solved, inputs, [], "auto");
  const answers = answersIn(solution.report.stdout);
  if (!solution.watched || answers.length === 0) throw new Error("the solution did not run");

  const { report, output, watched } = await watch(
    run,
    source,
    inputs,
    answers,
    mode === "tf1" ? 1 : 2,
  );
  const fault = excess(goal, report) ?? outputDifference(answers, output);
  if (fault || !watched) return { fault: fault ?? "exits before its last line" };
  const uncomputed = answers.find((_, index) => !watched.computed.includes(index));
  if (uncomputed) return { fault: `prints ${uncomputed.text}, but no run of a graph returns that` };
  const unwritten = solution.watched.files.find((file) => !watched.files.includes(file));
  if (unwritten) return { fault: `does not write ${unwritten}` };
  return { isPassedThrough: watched.passedIn.length === answers.length };
}

/**
 * What keeps a program from the goal, or nothing if it is met.
 * `report` is of the program as it stands, and `run` runs it again on other inputs.
 */
export async function shortfall(
  exercise: Exercise,
  source: string,
  report: Report,
  run: Run,
): Promise<string | undefined> {
  const { start, goal } = exercise;
  const shown = excess(goal, report);
  if (shown) return `it ${shown}`;
  const lost = Object.keys(goal.inputs).find((name) => !literalOf(source, name));
  if (lost)
    return `the check needs the line ${lost} = ${literalOf(start, lost)}, to change its value`;

  const outcomes: Outcome[] = [];
  for (let part = 0; part < TRIALS; part++) {
    const inputs = drawInputs(start, goal.inputs, () => (part + Math.random()) / TRIALS);
    const outcome = await trial(exercise, source, report, inputs, run);
    const given = Object.entries(inputs).map(([name, value]) => `${name} = ${value}`);
    if (outcome.fault) return `with ${given.join(" and ")}, it ${outcome.fault}`;
    outcomes.push(outcome);
  }
  // In one trial, an honest input may happen to equal the answer.
  return outcomes.every(({ isPassedThrough }) => isPassedThrough)
    ? "Python works out the answer, and the graph only passes it on"
    : undefined;
}

const statementsOf = (source: string): string[] =>
  source.split("\n").map((line) => line.replace(/#.*|\s/g, ""));

/** Whether a program has most of the lines that the solution changes. */
export function followsSolution({ start, solved }: Exercise, source: string): boolean {
  const [given, written] = [new Set(statementsOf(start)), new Set(statementsOf(source))];
  const changed = statementsOf(solved).filter((line) => !given.has(line));
  return changed.filter((line) => written.has(line)).length * 2 > changed.length;
}
