// A record on disk. While a job runs, each of its processes keeps a part beside the record, and
// `record` joins them when it ends. If that too was killed, the parts are read where they lie.
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import type { CheckOptions, Report } from "../engine/index.ts";
import { checkRecord } from "../record/check.ts";
import { RecordError } from "../record/parts.ts";
import { CliError } from "./arguments.ts";
import { attempt, reasonOf } from "./disk.ts";

/** With `drafts`, also those that a process was killed in the middle of writing. */
export function partsBeside(path: string, drafts = false): string[] {
  const name = basename(path);
  const ending = drafts ? /^\.[0-9a-f]{12}\.part(\.draft)?$/ : /^\.[0-9a-f]{12}\.part$/;
  return (attempt(() => fs.readdirSync(dirname(path))) ?? [])
    .filter((other) => other.startsWith(name) && ending.test(other.slice(name.length)))
    .map((other) => join(dirname(path), other));
}

export function recordAt(path: string): string {
  try {
    const parts = partsBeside(path);
    const files = parts.length === 0 || fs.existsSync(path) ? [path, ...parts] : parts;
    return files.map((file) => fs.readFileSync(file, "utf8")).join("\n");
  } catch (failure) {
    throw new CliError("InputError", `cannot read ${path}: ${reasonOf(failure)}`);
  }
}

export async function checkRecordAt(path: string, options: CheckOptions): Promise<Report> {
  try {
    return await checkRecord(recordAt(path), options);
  } catch (failure) {
    if (!(failure instanceof RecordError)) throw failure;
    throw new CliError("InputError", `cannot read ${path}: ${failure.message}`);
  }
}
