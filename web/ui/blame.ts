// Whose fault a run's error is, which decides whether it is drawn as an error.
import type { Report } from "../engine/report.ts";
import { isSyntaxError } from "../engine/summary.ts";

/** An error in an excerpt does not count, since the rest of its program is missing. */
export function isTheirError({ error, topic }: Report): boolean {
  return error?.cause === "program" && (!topic || isSyntaxError(error.type));
}
