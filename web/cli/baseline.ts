// The findings that a project has accepted for now. One is known by its file, its rule and the text
// of its line, so that it stays known when lines are added above it.
import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import type { Finding, Report } from "../engine/index.ts";
import { warningsOf } from "../engine/summary.ts";
import { CliError } from "./arguments.ts";
import { decodeFile } from "./codec.ts";
import { realPath, reasonOf } from "./disk.ts";
import { relativePath } from "./roots.ts";
import { harmlessJson } from "./terminal.ts";
import { writeAll } from "./writing.ts";

const FORMAT = 1;

interface Entry {
  /** From the baseline's own folder. */
  file: string;
  rule: string;
  source: string;
}

const keyOf = ({ file, rule, source }: Entry): string => JSON.stringify([file, rule, source]);
const isEntry = (entry: Partial<Entry> | null): boolean =>
  [entry?.file, entry?.rule, entry?.source].every((field) => typeof field === "string");

function entriesIn(path: string): Entry[] {
  let stored: { version?: unknown; findings?: unknown } | null;
  const text = decodeFile(fs.readFileSync(path));
  try {
    stored = JSON.parse(text);
  } catch {
    throw new Error("it is not JSON");
  }
  const { version, findings } = stored ?? {};
  if (typeof version === "number" && version > FORMAT)
    throw new Error("a later graphloop wrote it");
  if (version === FORMAT && Array.isArray(findings) && findings.every(isEntry)) return findings;
  throw new Error("it is not a baseline");
}

export class Baseline {
  #entries: Entry[] = [];

  constructor(
    readonly path: string,
    mayBeNew: boolean,
  ) {
    const exists = fs.existsSync(path);
    try {
      if (exists || !mayBeNew) this.#entries = entriesIn(path);
    } catch (failure) {
      const hint = exists ? "" : ". Add --update-baseline to make it.";
      throw new CliError("InputError", `cannot read ${path}: ${reasonOf(failure)}${hint}`);
    }
  }

  #nameOf(file: string): string {
    return relativePath(realPath(resolve(file)), realPath(resolve(dirname(this.path))));
  }

  #entryOf(report: Report, { rule, locations: [at] }: Finding): Entry {
    const file = at && at.file !== "<example>" ? at.file : report.file;
    return { file: this.#nameOf(file), rule, source: at?.code.trim() ?? "" };
  }

  /** Removes the baseline's warnings from the reports, one for each entry, and counts them. */
  hideIn(reports: Report[]): number {
    const unused = this.#entries.map(keyOf);
    for (const report of reports) {
      for (const finding of warningsOf(report)) {
        const at = unused.indexOf(keyOf(this.#entryOf(report, finding)));
        if (at < 0) continue;
        unused.splice(at, 1);
        report.findings.splice(report.findings.indexOf(finding), 1);
      }
    }
    return this.#entries.length - unused.length;
  }

  /** Records the reports' warnings. Entries for files that were not checked are kept. */
  async update(reports: Report[]): Promise<void> {
    const found = reports.flatMap((report) =>
      warningsOf(report).map((finding) => this.#entryOf(report, finding)),
    );
    const checked = new Set(reports.map(({ file }) => this.#nameOf(file)));
    const renewed = new Set(found.map(keyOf));
    const stays = (entry: Entry): boolean =>
      !checked.has(entry.file) &&
      !renewed.has(keyOf(entry)) &&
      fs.existsSync(resolve(dirname(this.path), entry.file));
    this.#entries = [...this.#entries.filter(stays), ...found];
    this.#entries.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
    const text = `${harmlessJson({ version: FORMAT, findings: this.#entries }, 2)}\n`;
    await writeAll([{ file: this.path, real: realPath(this.path), after: Buffer.from(text) }]);
  }
}
