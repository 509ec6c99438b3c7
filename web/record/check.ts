// `checkRecord`, of the JavaScript API.
import { loadCore } from "../engine/job.ts";
import type { CheckOptions } from "../engine/options.ts";
import type { Report } from "../engine/report.ts";
import { checkOptions } from "../engine/validate.ts";
import { readRecord } from "./parts.ts";
import { reportOf } from "./report.ts";

/**
 * Finds what made the graphs of a recorded job grow. It rejects with a `RecordError` if the record
 * cannot be read at all.
 */
export async function checkRecord(
  record: string | Uint8Array,
  options: Pick<CheckOptions, "ignore" | "maxNodes"> = {},
): Promise<Report> {
  if (typeof record !== "string" && !(record instanceof Uint8Array))
    throw new TypeError("record must be a string or a Uint8Array.");
  const { ignore, maxNodes } = options;
  checkOptions({ ...options, limits: undefined });
  const core = await loadCore();
  return reportOf(readRecord(record), (profile) => core.diagnose({ profile, ignore }), maxNodes);
}
