#!/usr/bin/env node
// The `graphloop` command.
import { setFlagsFromString } from "node:v8";
import { version } from "../../package.json";
import { loadCore } from "../engine/job.ts";
import { CliError, HELP, type Invocation, parseArguments } from "./arguments.ts";
import { complain, type ExitStatus, failureOf, failureReport, printJson } from "./batch.ts";
import { exportCommand, runCommand } from "./commands.ts";

async function print(text: string): Promise<ExitStatus> {
  process.stdout.write(text);
  return 0;
}

type Handler = (invocation: Invocation) => Promise<number>;

/** Starts the engine first, so that a failure to do so is said once, and not for every file. */
function withEngine(handler: Handler): Handler {
  return async (invocation) => {
    await loadCore().catch((failure) => {
      if (!(failure instanceof RangeError)) throw failure;
      throw new CliError(
        "LimitError",
        "out of address space, of which Node reserves 10 GB for WebAssembly. " +
          "Raise `ulimit -v`, or set NODE_OPTIONS=--disable-wasm-trap-handler.",
      );
    });
    return handler(invocation);
  };
}

const HANDLERS: Record<Invocation["command"], Handler> = {
  run: withEngine(runCommand),
  check: withEngine(async (invocation) => (await import("./check.ts")).checkCommand(invocation)),
  fix: withEngine(async (invocation) => (await import("./fix.ts")).fixCommand(invocation)),
  record: async (invocation) => (await import("./record.ts")).recordCommand(invocation),
  export: withEngine(exportCommand),
  inspect: async (invocation) => (await import("./inspect.ts")).inspectCommand(invocation),
  play: async (invocation) => (await import("./play.ts")).playCommand(invocation),
  help: () => print(HELP),
  version: () => print(`graphloop ${version}\n`),
};

// Node's own status for this is 1, which here would say that the program has warnings.
process.on("uncaughtException", (failure) => {
  complain(failureOf(failure).message);
  process.exit(2);
});

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on("error", (failure: NodeJS.ErrnoException) => {
  if (failure.code !== "EPIPE") throw failure;
  process.exit();
});

// Node 20's V8 optimises WebAssembly so readily that it recompiles start-up, which by then is done,
// while the loop that matters waits its turn. It also validates the functions that never run.
if (process.versions.v8.startsWith("11.")) {
  setFlagsFromString("--wasm-tiering-budget=60000000 --wasm-lazy-validation");
}

const argv = process.argv.slice(2);
try {
  const invocation = parseArguments(argv);
  process.exitCode = await HANDLERS[invocation.command](invocation);
} catch (thrown) {
  const failure = failureOf(thrown);
  complain(failure.message);
  if (failure.type === "UsageError") process.stderr.write("See graphloop --help.\n");
  if (argv.includes("--json")) printJson(failureReport(failure));
  process.exitCode = 2;
}
