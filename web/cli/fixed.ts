// What comes of fixing one program or record, however it was done.
import { type FixOptions, type FixReport, fix } from "../engine/index.ts";
import { submit } from "./batch.ts";
import type { Input } from "./project.ts";
import type { Change } from "./writing.ts";

export interface Fixed {
  report: FixReport;
  /** Throws a CliError if a file cannot be written back. */
  changes(): Required<Change>[];
  /** What to do next. They are in the report's `notes` too. */
  hints?: string[];
  /** Set for a real job, whose own ending says nothing of the command's. */
  wasInterrupted?: boolean;
}

export async function fixOnTheEngine(input: Input, options: FixOptions): Promise<Fixed> {
  const report = await submit(fix, input, options);
  return { report, changes: () => input.changes(report) };
}
