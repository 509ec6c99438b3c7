// The project in which a real job ran: which of a record's files are its own, the findings in the
// light of all its files, and the edits that are made to them. A record may come from anyone, so
// no path in it is followed out of the project.
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import {
  applyEdits,
  type Edit,
  type Finding,
  type Fix,
  type FixReport,
  type Report,
} from "../engine/index.ts";
import { loadCore } from "../engine/job.ts";
import { filesOf, type Recording } from "../record/parts.ts";
import { reportOf } from "../record/report.ts";
import type { Invocation } from "./arguments.ts";
import { attempt, reach, realPath } from "./disk.ts";
import type { Fixed } from "./fixed.ts";
import type { Input, Projects } from "./project.ts";
import { relativePath } from "./roots.ts";
import { isExcluded, type Target, targetsOf } from "./targets.ts";
import type { Change } from "./writing.ts";

export interface Diagnosis {
  report: Report;
  /** Why a finding's fixes stay unverified even if the job does the same with them, or "". */
  obstacles: Map<Finding, string>;
  /** The project's files whose text is no longer the record's. */
  stale: string[];
}

/** As Python's `linecache` gives it to the probe. */
const asRecorded = (text: string): string => text.replace(/\r\n?/g, "\n").replace(/\n?$/, "\n");

/** Where a place in an edited text came from. One that an edit wrote came from that edit's start. */
function offsetBefore(edits: Edit[], offset: number): number {
  let shift = 0;
  for (const { from, to, text } of edits) {
    if (offset < from + shift) break;
    if (offset < from + shift + text.length) return from;
    shift += text.length - (to - from);
  }
  return offset - shift;
}

/** Its files are named from the current folder. */
export class Workspace {
  readonly #applied: FixReport["applied"] = [];
  /** By name: the text as it was given, and the edits since. */
  readonly #histories = new Map<string, { given: string; steps: Edit[][] }>();
  readonly #changes = new Map<string, Required<Change>>();

  /** `folder` is where the job starts, a real path within the target's project. */
  constructor(
    readonly target: Target,
    readonly folder: string,
    private readonly projects: Projects,
  ) {}

  /** For a job that started in the current folder or else in the record's: the one that has its files. */
  static async of(
    recording: Recording,
    invocation: Invocation,
    path: string,
    projects: Projects,
  ): Promise<Workspace> {
    let best: { workspace: Workspace; score: number } | undefined;
    for (const folder of new Set([realPath("."), realPath(dirname(path))])) {
      const [target] = await targetsOf({ ...invocation, paths: [join(folder, "run.graphloop")] });
      const workspace = new Workspace(target as Target, folder, projects);
      const score = filesOf(recording).reduce((sum, file) => {
        const source = workspace.open(workspace.nameOf(file.path))?.source;
        return (
          sum + (source === undefined ? 0 : asRecorded(source) === asRecorded(file.text) ? 2 : 1)
        );
      }, 0);
      if (!best || score > best.score) best = { workspace, score };
    }
    return best?.workspace as Workspace;
  }

  /** Of a path from the job's folder. */
  nameOf(path: string): string {
    const named = resolve(this.folder, path);
    return relativePath(this.#reach(named) ?? named, realPath("."));
  }

  #reach(path: string): string | undefined {
    const { root } = this.target.layout;
    return reach(root, relativePath(resolve(realPath("."), path), root));
  }

  /** From the top of the project. */
  wayOf(name: string): string {
    return relativePath(resolve(realPath("."), name), this.target.layout.root);
  }

  /** Nothing, unless it is one of the project's Python files. */
  open(name: string): Input | undefined {
    const real = this.#reach(name);
    if (!real || !/\.py$/i.test(real) || !fs.statSync(real).isFile()) return undefined;
    return attempt(() => this.projects.open({ ...this.target, path: name }));
  }

  #mayEdit(name: string): boolean {
    const isNamed = realPath(name) === realPath(this.target.path);
    return (
      this.open(name) !== undefined &&
      (isNamed || !isExcluded(this.target.layout.settings, realPath(name)))
    );
  }

  /** Takes away the fixes for files that may not be edited. */
  confine(finding: Finding): void {
    const file = finding.fixes.map(fileOf).find((name) => !this.#mayEdit(name));
    finding.fixes = finding.fixes.filter((fix) => this.#mayEdit(fileOf(fix)));
    if (file && finding.fixes.length === 0)
      finding.advice = `${file} is not a Python file of this project, or is excluded, so it is not edited. ${finding.advice}`;
  }

  async diagnose(recording: Recording): Promise<Diagnosis> {
    const stale = new Set<string>();
    const names = new Map<string, string>();
    let snapshot: Input["shared"] | undefined;
    // A record has its own line ends, and a fix must be written for the file's.
    const parts = recording.parts.map((part) => {
      const files = part.profile.files.map((file) => {
        const path = this.nameOf(file.path);
        const input = this.open(path);
        const isSame = input !== undefined && asRecorded(input.source) === asRecorded(file.text);
        if (input && !isSame) stale.add(path);
        snapshot ??= input?.shared;
        names.set(this.wayOf(path), path);
        return { ...file, path, text: isSame ? input.source : file.text };
      });
      return { ...part, profile: { ...part.profile, files } };
    });
    const core = await loadCore();
    const renaming =
      (field: string, rename: (name: string) => string) => (key: string, value: unknown) =>
        key === field && typeof value === "string" ? rename(value) : value;
    const report = await reportOf({ ...recording, parts }, (given) => {
      const profile = JSON.stringify(
        JSON.parse(
          given,
          renaming("path", (name) => this.wayOf(name)),
        ),
      );
      const answer = core.diagnose({
        profile,
        ignore: this.target.options.ignore,
        snapshot: snapshot?.in(core),
      });
      const diagnosed = JSON.parse(
        answer,
        renaming("file", (way) => names.get(way) ?? way),
      );
      for (const [index, obstacle] of diagnosed.obstacles?.entries() ?? [])
        diagnosed.findings[index].obstacle = obstacle;
      return JSON.stringify(diagnosed);
    });
    const obstacles = new Map<Finding, string>();
    for (const finding of report.findings as (Finding & { obstacle?: string })[]) {
      obstacles.set(finding, finding.obstacle ?? "");
      delete finding.obstacle;
      this.confine(finding);
    }
    return { report, obstacles, stale: [...stale] };
  }

  /** By real path: the files that are edited so far, and with `fix` the one that it edits. */
  edited(fix?: Fix): Map<string, Uint8Array> {
    const changes = [...this.#changes.values(), ...(fix ? this.#changesFor(fix) : [])];
    return new Map(changes.map(({ real, after }) => [real, after]));
  }

  #changesFor(fix: Fix): Required<Change>[] {
    const input = this.open(fileOf(fix));
    return input?.changes({ source: applyEdits(input.source, fix.edits), changedFiles: {} }) ?? [];
  }

  #givenLine({ file, from, line }: Finding["locations"][number]): number {
    const history = this.#histories.get(file);
    if (!history) return line;
    const offset = history.steps.reduceRight((at, edits) => offsetBefore(edits, at), from);
    return history.given.slice(0, offset).split(/\r\n?|\n/).length;
  }

  async apply(finding: Finding, fix: Fix): Promise<void> {
    const { edits, claims: _, ...verdict } = fix;
    const [name, [blamed]] = [fileOf(fix), finding.locations];
    const place = { file: blamed?.file ?? name, line: blamed ? this.#givenLine(blamed) : 0 };
    this.#applied.push({ rule: finding.rule, ...place, ...verdict });
    const { given = this.open(name)?.source ?? "", steps = [] } = this.#histories.get(name) ?? {};
    this.#histories.set(name, { given, steps: [...steps, edits] });
    const changes = this.#changesFor(fix);
    for (const change of changes) {
      const { before } = this.#changes.get(change.real) ?? change;
      this.#changes.set(change.real, { ...change, before });
    }
    await this.projects.accept(changes);
  }

  /** `report` has the findings that are left. */
  conclude(report: Report, hints: string[], wasInterrupted = false): Fixed {
    const others = [...this.#histories.keys()].filter((name) => name !== report.file);
    const sourceOf = (name: string) => this.open(name)?.source ?? "";
    return {
      report: {
        ...report,
        ...(wasInterrupted && { ending: "stopped" }),
        notes: [...report.notes, ...hints],
        source: sourceOf(report.file),
        changedFiles: Object.fromEntries(
          others.map((name) => [relativePath(name, dirname(report.file)), sourceOf(name)]),
        ),
        applied: this.#applied,
      },
      changes: () => [...this.#changes.values()],
      hints,
      wasInterrupted,
    };
  }
}

/** A fix edits one file. */
export const fileOf = (fix: Fix): string => fix.edits[0]?.file ?? "";

/** What was given to Python to start the job: a script's path from its folder, or a module. */
export function entryOf({ parts }: Recording): { script?: string; module?: string } {
  for (const { module, profile } of parts.toSorted((a, b) => a.began - b.began)) {
    const [first] = profile.files as { path: string; module?: unknown }[];
    if (/^\w+(\.\w+)*$/.test(module)) return { module };
    if (first?.module === "__main__") return { script: first.path };
  }
  return {};
}
