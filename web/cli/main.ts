#!/usr/bin/env node
// The `graphloop` command.
import { setFlagsFromString } from "node:v8";
import { version } from "../../package.json";
import { CliError, HELP, type Invocation, parseArguments } from "./arguments.ts";
import { complain, type ExitStatus, failureReport, printJson } from "./batch.ts";
import { checkCommand, exportCommand, fixCommand, runCommand } from "./commands.ts";

async function print(text: string): Promise<ExitStatus> {
  process.stdout.write(text);
  return 0;
}

const HANDLERS: Record<Invocation["command"], (invocation: Invocation) => Promise<ExitStatus>> = {
  run: runCommand,
  check: checkCommand,
  fix: fixCommand,
  export: exportCommand,
  play: async (invocation) => (await import("./play.ts")).playCommand(invocation),
  help: () => print(HELP),
  version: () => print(`graphloop ${version}\n`),
};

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
} catch (failure) {
  complain(failure);
  if (failure instanceof CliError && failure.name === "UsageError") {
    process.stderr.write("See graphloop --help.\n");
  }
  if (argv.includes("--json")) printJson(failureReport(failure));
  process.exitCode = 2;
}
