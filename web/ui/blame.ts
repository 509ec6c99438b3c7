// Whose fault a run's error is, which decides whether it is drawn as an error.
import type { Report } from "../engine/report.ts";
import { isSyntaxError } from "../engine/summary.ts";

/** An excerpt that fails for want of the rest of its program has done nothing wrong. */
export function isTheirError({ error, topic }: Report): boolean {
  return error?.cause === "program" && (!topic || isSyntaxError(error.type));
}
