// Runs the command line within this process. Its arguments, output and exit status are those of a
// real start, but the engine is compiled once, and stays warm from one program to the next.
import { pathToFileURL } from "node:url";

let starts = 0;

/** Gives what `spawnSync` would. Only one may be under way at a time. */
export async function runInProcess(cli, args, cwd) {
  const [argv, home] = [process.argv, process.cwd()];
  const ran = { stdout: "", stderr: "" };
  for (const stream of Object.keys(ran)) {
    process[stream].write = (text) => {
      ran[stream] += text;
    };
  }
  process.argv = [process.execPath, cli, ...args];
  process.chdir(cwd);
  try {
    // The query has the entry evaluated again, while the modules that it imports are kept.
    await import(`${pathToFileURL(cli)}?start=${++starts}`);
    return { ...ran, status: process.exitCode };
  } finally {
    for (const stream of Object.keys(ran)) delete process[stream].write;
    process.stdout.removeAllListeners("error");
    process.argv = argv;
    process.exitCode = undefined;
    process.chdir(home);
  }
}
