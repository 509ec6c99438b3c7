// Checking one of a command's programs, on whichever thread.
import { type CheckOptions, check, type Report } from "../engine/index.ts";
import { isRecordPath } from "../record/parts.ts";
import { callOn, type Failure, failureOf } from "./batch.ts";
import { checkCells } from "./cells.ts";
import type { Projects } from "./project.ts";
import { checkRecordAt } from "./record-files.ts";
import type { Target } from "./targets.ts";

/** It has neither a report nor a failure if it was passed over. */
export interface Examined {
  target: Target;
  report?: Report;
  failure?: Failure;
}

export async function examine(
  target: Target,
  projects: Projects,
  hooks: Pick<CheckOptions, "signal" | "onProgress">,
): Promise<Omit<Examined, "target">> {
  try {
    if (isRecordPath(target.path))
      return { report: await checkRecordAt(target.path, target.options) };
    const input = await projects.openIfNeeded(target);
    if (!input) return {};
    const { notebook } = input;
    const call = notebook ? (_: string, given: CheckOptions) => checkCells(notebook, given) : check;
    return { report: await callOn(call, input, { ...target.options, ...hooks }) };
  } catch (thrown) {
    return { failure: failureOf(thrown) };
  }
}
