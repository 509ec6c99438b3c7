// The JavaScript API. What the program does wrong is in the report; a promise is rejected only
// for a bad argument or a fault of the engine's own.
import type { CoreRequest } from "#core";
import { loadCore, type Outcome, runJob } from "./job.ts";
import type { CheckOptions, ExportOptions, FixOptions, Options } from "./options.ts";
import type { FixReport, Report } from "./report.ts";

export type * from "./options.ts";
export type * from "./picture.ts";
export type * from "./report.ts";
export { totalNodes } from "./summary.ts";
export { formatBytes, formatCount, plural } from "./units.ts";

const CHOICES = {
  tf: [1, 2, "auto"],
  backend: ["auto", "eigen", "wasm", "webgpu"],
  format: ["pb", "pbtxt"],
} as const;

async function submit<R extends Report>(request: CoreRequest): Promise<Outcome<R>> {
  if (typeof request.source !== "string") {
    throw new TypeError(`The source must be a string, not ${typeof request.source}.`);
  }
  for (const name of ["tf", "backend", "format"] as const) {
    const allowed: readonly unknown[] = CHOICES[name];
    if (request[name] !== undefined && !allowed.includes(request[name])) {
      const choices = allowed.map((choice) => JSON.stringify(choice)).join(", ");
      throw new TypeError(
        `${name} must be one of ${choices}, not ${JSON.stringify(request[name])}.`,
      );
    }
  }
  for (const [name, limit] of Object.entries(request.limits ?? {})) {
    if (limit !== undefined && !(typeof limit === "number" && limit > 0)) {
      throw new TypeError(`limits.${name} must be a positive number, not ${limit}.`);
    }
  }
  return runJob<R>(request);
}

/** Runs a program, and reports its output, its graphs and what makes them grow. */
export async function run(source: string, options: Options = {}): Promise<Report> {
  return (await submit({ ...options, command: "run", source })).report;
}

/** Finds what makes the graphs grow, also in a program that cannot run here. */
export async function check(source: string, options: CheckOptions = {}): Promise<Report> {
  return (await submit({ ...options, command: "check", source })).report;
}

/** Applies the best verified fix for each finding, until none is left. */
export async function fix(source: string, options: FixOptions = {}): Promise<FixReport> {
  return (await submit<FixReport>({ ...options, command: "fix", source })).report;
}

/** Runs a program and serialises one of its graphs. Without `graphDef`, `error` says why. */
export async function exportGraph(
  source: string,
  options: ExportOptions = {},
): Promise<Report & { graphDef?: Uint8Array }> {
  const { report, exported } = await submit({ ...options, command: "export", source });
  return exported ? { ...report, graphDef: exported } : report;
}

export interface Rule {
  name: string;
  summary: string;
  /** Its page of the manual, in Markdown. */
  page: string;
}

export async function rules(): Promise<Rule[]> {
  return JSON.parse((await loadCore()).rules());
}
