// The command line's grammar and its help.
import { parseArgs } from "node:util";
import type { Limits, Options } from "../engine/index.ts";
import { isSavedGraph } from "../engine/saved/files.ts";
import { MOST_NESTING } from "../engine/validate.ts";

export const HELP = `graphloop finds the Python loop that makes a TensorFlow graph grow, and fixes it.

Usage
  graphloop run FILE [-- ARG...]   run a program, and count its nodes
  graphloop check PATH...          find graph growth in files, notebooks and folders
  graphloop fix PATH...            print the verified fixes as a diff
  graphloop record -- COMMAND...   record a job on real TensorFlow, for check and fix
  graphloop export FILE -o OUT     write the graph to OUT.pb, OUT.pbtxt or OUT.svg
  graphloop inspect FILE [LATER]   open a .pb, .pbtxt, .meta, SavedModel or event file
  graphloop play                   serve the playground on this machine

  A FILE or PATH of - is standard input.

Options
  --tf 1|2               behave as this TensorFlow (default: read from the program)
  --backend NAME         auto, eigen, wasm or webgpu (default: auto)
  --example CODE         run this after the program, such as a call of its tf.function
  --json                 print one JSON report, whatever the outcome

  check   --format text|github|sarif
          --verify       run each fix, and say whether it computes the same
          --max-nodes N  fail if a graph has more nodes than this
          --strict       fail if any TensorFlow code was not reached
          --baseline FILE, --update-baseline
                         report only what FILE does not list; or list all there
          -q, --quiet    print only the warnings
          --verbose      add tracebacks, assumptions and the lines not reached
  check and fix
          --select RULES, --ignore RULES
                         by name or code, such as unrolled-loop,GL005
  fix     --write        change the files
          --unsafe       also apply fixes that could not be verified
          --python PATH [-- ARG...]
                         verify by running both versions on this Python's
                         TensorFlow, for real, in a copy of the project
  record  -o RUN.graphloop
                         (default: run.graphloop)
          --stop-after SECONDS
                         end the job then, and exit with 0
          --include PACKAGES
                         count these installed packages as your own code
  export  --graph N      which of the report's graphs, from 0 (default: the last)
  inspect --format, --strict, --quiet, --verbose, as for check
          --steps A,B    the two files' steps, if their names do not end in them
  play    --port N       (default: 4173, or the next that is free)
          --no-open      do not start a browser

  -h, --help             show this
  -v, --version          show the version

Limits, for each run of a program
  --time-limit SECONDS   (default: 600 for run, export and --python, else 20)
  --memory-limit MB      objects, graphs and tensors together (default: 2048)
  --node-limit N         (default: 20000000)
  --output-limit MB      (default: 16)
  --source-limit MB      (default: 8)
  --recursion-limit N    (default: 1000)
  --nesting-limit N      levels of syntax (default: 1000; at most ${MOST_NESTING})
  --integer-limit BITS   (default: 1048576)

Settings are read from [tool.graphloop] in pyproject.toml.

Exit status
  0  clean
  1  the program failed (run), or has warnings (check, inspect)
  2  bad usage, unreadable input, or a limit
  record exits as its command does.
`;

/** A failure that is not the program's: it ends in exit status 2. */
export class CliError extends Error {
  constructor(
    override readonly name: "UsageError" | "InputError" | "OutputError" | "LimitError",
    message: string,
  ) {
    super(message);
  }
}

const FLAGS = {
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
  json: { type: "boolean" },
  tf: { type: "string" },
  backend: { type: "string" },
  example: { type: "string" },
  "time-limit": { type: "string" },
  "memory-limit": { type: "string" },
  "node-limit": { type: "string" },
  "output-limit": { type: "string" },
  "source-limit": { type: "string" },
  "recursion-limit": { type: "string" },
  "nesting-limit": { type: "string" },
  "integer-limit": { type: "string" },
  format: { type: "string" },
  verify: { type: "boolean" },
  "max-nodes": { type: "string" },
  strict: { type: "boolean" },
  baseline: { type: "string" },
  "update-baseline": { type: "boolean" },
  quiet: { type: "boolean", short: "q" },
  verbose: { type: "boolean" },
  select: { type: "string" },
  ignore: { type: "string" },
  write: { type: "boolean" },
  unsafe: { type: "boolean" },
  python: { type: "string" },
  output: { type: "string", short: "o" },
  graph: { type: "string" },
  steps: { type: "string" },
  "stop-after": { type: "string" },
  include: { type: "string" },
  port: { type: "string" },
  "no-open": { type: "boolean" },
} as const;

type Flag = keyof typeof FLAGS;
export type Flags = { [F in Flag]?: (typeof FLAGS)[F]["type"] extends "string" ? string : boolean };

export const LIMIT_FLAGS: Record<keyof Limits, Flag> = {
  seconds: "time-limit",
  memoryBytes: "memory-limit",
  nodes: "node-limit",
  outputBytes: "output-limit",
  sourceBytes: "source-limit",
  recursion: "recursion-limit",
  nesting: "nesting-limit",
  integerBits: "integer-limit",
};
const ENGINE_FLAGS: Flag[] = ["json", "tf", "backend", "example", ...Object.values(LIMIT_FLAGS)];
const RULE_FLAGS: Flag[] = [...ENGINE_FLAGS, "select", "ignore"];
const LOG_FLAGS: Flag[] = ["format", "baseline", "update-baseline", "quiet", "verbose"];
const COMMANDS = {
  run: { flags: ENGINE_FLAGS, paths: "one" },
  check: { flags: [...RULE_FLAGS, ...LOG_FLAGS, "verify", "max-nodes", "strict"], paths: "some" },
  fix: { flags: [...RULE_FLAGS, "write", "unsafe", "python"], paths: "some" },
  record: { flags: ["output", "stop-after", "include"], paths: "none" },
  export: { flags: [...ENGINE_FLAGS, "output", "graph"], paths: "one" },
  inspect: { flags: ["json", "format", "strict", "quiet", "verbose", "steps"], paths: "some" },
  play: { flags: ["port", "no-open"], paths: "none" },
} satisfies Record<string, { flags: Flag[]; paths: "none" | "one" | "some" }>;

export interface Invocation {
  command: keyof typeof COMMANDS | "help" | "version";
  paths: string[];
  flags: Flags;
  options: Options;
}

export function choice<const T extends string>(
  flags: Flags,
  flag: Flag,
  allowed: T[],
): T | undefined {
  const value = flags[flag];
  if (value === undefined || allowed.includes(value as T)) return value as T | undefined;
  throw new CliError("UsageError", `--${flag} takes ${allowed.join(", ")}, not "${value}"`);
}

export function formatOf(flags: Flags): "json" | "text" | "github" | "sarif" | undefined {
  if (flags.json && flags.format)
    throw new CliError("UsageError", "give --json or --format, not both");
  return flags.json ? "json" : choice(flags, "format", ["text", "github", "sarif"]);
}

export function wholeNumber(flags: Flags, flag: Flag): number | undefined {
  const value = flags[flag];
  if (value === undefined) return undefined;
  if (value !== "" && Number.isSafeInteger(+value) && +value >= 0) return +value;
  throw new CliError("UsageError", `--${flag} takes a whole number, not "${value}"`);
}

/** A limit as the engine takes it. People give sizes in megabytes. */
export function limitIn(name: keyof Limits, value: number): number {
  return name.endsWith("Bytes") ? value * 2 ** 20 : value;
}

function limitsOf(flags: Flags): Limits {
  const limits: Limits = {};
  for (const [name, flag] of Object.entries(LIMIT_FLAGS) as [keyof Limits, Flag][]) {
    const value = flags[flag];
    if (value === undefined) continue;
    if (!(+value > 0))
      throw new CliError("UsageError", `--${flag} takes a number above 0, not "${value}"`);
    if (name === "nesting" && +value > MOST_NESTING && +value !== Infinity) {
      throw new CliError(
        "UsageError",
        `--${flag} takes at most ${MOST_NESTING}, which is all that the stack can hold`,
      );
    }
    limits[name] = limitIn(name, +value);
  }
  return limits;
}

function engineOptions(flags: Flags, args: string[]): Options {
  return {
    tf: ({ 1: 1, 2: 2, auto: "auto" } as const)[choice(flags, "tf", ["1", "2", "auto"]) ?? "auto"],
    backend: choice(flags, "backend", ["auto", "eigen", "wasm", "webgpu"]),
    example: flags.example,
    args,
    limits: limitsOf(flags),
  };
}

function tokenise(args: string[]): { values: Flags; positionals: string[] } {
  try {
    return parseArgs({ args, options: FLAGS, allowPositionals: true });
  } catch (failure) {
    // Node goes on to advise on `--`, which here means something else.
    throw new CliError("UsageError", (failure as Error).message.replace(/\. To specify.*/s, ""));
  }
}

export function parseArguments(argv: string[]): Invocation {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const { values: flags, positionals } = tokenise(argv.slice(0, end));
  const [name, ...paths] = positionals;
  const invocation = { paths, flags, options: engineOptions(flags, argv.slice(end + 1)) };
  if (flags.version) return { ...invocation, command: "version" };
  if (flags.help || name === "help") return { ...invocation, command: "help" };

  if (name === undefined || !Object.hasOwn(COMMANDS, name)) {
    const problem = name === undefined ? "a command is needed" : `"${name}" is not a command`;
    throw new CliError("UsageError", `${problem}: ${Object.keys(COMMANDS).join(", ")}`);
  }
  const command = name as keyof typeof COMMANDS;
  const grammar: { flags: string[]; paths: string } = COMMANDS[command];
  const stray = Object.keys(flags).find((flag) => !grammar.flags.includes(flag));
  if (stray) throw new CliError("UsageError", `${command} does not take --${stray}`);
  if (grammar.paths !== "none" && paths.length === 0) {
    throw new CliError("UsageError", `${command} needs a file, or - for standard input`);
  }
  if (command === "record" && paths.length > 0)
    throw new CliError("UsageError", `put -- before the command: record -- ${paths.join(" ")}`);
  if (grammar.paths !== "some" && paths.length > (grammar.paths === "one" ? 1 : 0)) {
    throw new CliError(
      "UsageError",
      `${command} takes ${grammar.paths === "one" ? "one" : "no"} file`,
    );
  }
  if (command !== "inspect" && paths.length > 0 && paths.every(isSavedGraph))
    throw new CliError("UsageError", `${paths[0]} is a saved graph, which graphloop inspect opens`);
  return { ...invocation, command };
}
