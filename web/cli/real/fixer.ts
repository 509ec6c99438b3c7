// `fix --python`: records the job, applies the first fix that real TensorFlow verifies, and goes on
// from the fixed job's own record until none is left.
import { dirname } from "node:path";
import { check, type Finding, type Fix, type Report } from "../../engine/index.ts";
import { plural } from "../../engine/units.ts";
import { filesOf, isRecordPath } from "../../record/parts.ts";
import { CliError, type Invocation } from "../arguments.ts";
import { callOn } from "../batch.ts";
import { realPath } from "../disk.ts";
import type { Fixed } from "../fixed.ts";
import type { Projects } from "../project.ts";
import { readRecordAt } from "../record-files.ts";
import { relativePath } from "../roots.ts";
import type { Target } from "../targets.ts";
import { err, harmless } from "../terminal.ts";
import { entryOf, fileOf, Workspace } from "../workspace.ts";
import { isWithin } from "./copy.ts";
import { type Offer, offersOf } from "./offers.ts";
import { hasFinished, howItEnds, type Job, Stage, type Trial } from "./trial.ts";
import { judge, mannerFor, type Verdict, type Version } from "./verdict.ts";

const SECONDS_FOR_A_RUN = 600;
/** Each verified fix makes the graph smaller, but nothing bounds a series of unverified ones. */
const MOST_FIXES = 64;
const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

interface Setting {
  workspace: Workspace;
  job: Job;
  /** By its name, unless the job is a module. */
  script?: string;
}

async function settingOf(
  invocation: Invocation,
  target: Target,
  projects: Projects,
): Promise<Setting> {
  const { path } = target;
  const recording = isRecordPath(path) ? await readRecordAt(path) : undefined;
  const here = realPath(".");
  const workspace = recording
    ? await Workspace.of(recording, invocation, path, projects)
    : new Workspace(
        target,
        isWithin(here, target.layout.root) ? here : realPath(dirname(path)),
        projects,
      );
  if (!recording) projects.open(target);
  const entry = recording
    ? entryOf(recording)
    : { script: relativePath(realPath(path), workspace.folder) };
  const script = entry.script && workspace.nameOf(entry.script);
  const refuse = (why: string) =>
    new CliError("InputError", `cannot run the job of ${path}: ${why}`);
  if (!script && !entry.module)
    throw refuse(
      "it does not show how it was started. Record it as `python SCRIPT` or `python -m MODULE`",
    );
  const own = script
    ? [script]
    : recording
      ? filesOf(recording).map((file) => workspace.nameOf(file.path))
      : [];
  if (!own.some((name) => workspace.open(name)))
    throw refuse(
      `${own[0] ?? "its code"} is not in this project. Run this where the job was started`,
    );
  const way = script && relativePath(realPath(script), workspace.folder);
  const start = way ? [way.startsWith("-") ? `./${way}` : way] : ["-m", `${entry.module}`];
  const job = {
    python: `${invocation.flags.python}`,
    args: [...start, ...(invocation.options.args ?? [])],
    root: workspace.target.layout.root,
    folder: workspace.folder,
    seconds: invocation.options.limits?.seconds ?? SECONDS_FOR_A_RUN,
  };
  return { workspace, job, script };
}

/** The engine need not guess what the real job shows. 2.x with sessions may mix the two. */
function versionFor({ recorded, mode }: Report): 1 | 2 | undefined {
  if (recorded?.tensorflow.startsWith("1.")) return 1;
  return mode === "tf2" ? 2 : undefined;
}

class Fixer {
  /** The last findings, with all that has been judged of their fixes. */
  report: Report | undefined;
  readonly hints: string[] = [];
  /** A fix that did not pass is not tried again after each that does. */
  readonly #refused = new Map<string, Verdict>();

  constructor(
    private readonly setting: Setting,
    private readonly stage: Stage,
    private readonly signal: AbortSignal,
    private readonly unsafe: boolean,
  ) {}

  async run(): Promise<void> {
    let current: Version | undefined = this.#version();
    for (let count = 0; current; count++) {
      const offers = await this.#survey(await current.run(await mannerFor(current)), count === 0);
      current = count < MOST_FIXES ? await this.#applyBest(current, offers) : undefined;
    }
  }

  #version(fix?: Fix): Version {
    const { workspace } = this.setting;
    const edited = workspace.edited(fix);
    const trials = new Map<string, Promise<Trial>>();
    return {
      run: (manner) => {
        const key = `${manner.manner} ${manner.keepsGraphsOpen}`;
        const trial = trials.get(key) ?? this.stage.run(edited, manner);
        trials.set(key, trial);
        return trial;
      },
      reportOf: async ({ recording }) => recording && (await workspace.diagnose(recording)).report,
    };
  }

  async #survey(trial: Trial, isFirst: boolean): Promise<Offer[]> {
    const { workspace, job, script } = this.setting;
    const { leftOut } = this.stage.copy;
    const lack =
      leftOut.length > 0
        ? ` The copy had no room for ${plural(leftOut.length, "file")}, such as ${leftOut[0]}.`
        : "";
    if (!trial.recording) {
      if (!isFirst) return [];
      const message = `the job ${howItEnds(trial)} on ${job.python}, and nothing of TensorFlow was recorded.`;
      throw new CliError("InputError", message + lack);
    }
    if (isFirst && !hasFinished(trial)) {
      const remedy = trial.command.stoppedAfter
        ? "--time-limit sets that"
        : "Its arguments go after --";
      this.hints.push(`The job ${howItEnds(trial)}. ${remedy}.`);
    }
    if (isFirst && lack) this.hints.push(lack.trim());
    const diagnosis = await workspace.diagnose(trial.recording);
    this.report = { ...diagnosis.report, stdout: trial.stdout, ...(script && { file: script }) };
    const input = script ? workspace.open(script) : undefined;
    // The flag's time limit is for the real job.
    const { seconds: _, ...limits } = workspace.target.options.limits ?? {};
    const options = {
      ...workspace.target.options,
      tf: versionFor(diagnosis.report) ?? workspace.target.options.tf,
      limits,
      example: "",
      verify: true,
      signal: this.signal,
    };
    const engine = input && (await callOn(check, input, options));
    this.signal.throwIfAborted();
    for (const finding of engine?.findings ?? []) workspace.confine(finding);
    const offers = offersOf(diagnosis, engine, filesOf(trial.recording).length);
    this.report.findings = offers.map(({ finding }) => finding);
    return offers;
  }

  /** Gives the version with the fix that it applied, if any. */
  async #applyBest(current: Version, offers: Offer[]): Promise<Version | undefined> {
    let fallback: [Finding, Fix, Version] | undefined;
    const apply = async (finding: Finding, fix: Fix, fixed: Version) => {
      await this.setting.workspace.apply(finding, fix);
      if (this.report)
        this.report.findings = this.report.findings.filter((other) => other !== finding);
      return fixed;
    };
    for (const offer of offers.filter(({ finding }) => finding.severity !== "info")) {
      for (const fix of offer.finding.fixes.filter(({ status }) => status !== "failed")) {
        const fixed = this.#version(fix);
        await this.#judge(offer, fix, current, fixed);
        if (fix.status === "verified") return apply(offer.finding, fix, fixed);
        if (fix.status === "unverified") fallback ??= [offer.finding, fix, fixed];
      }
    }
    return this.unsafe && fallback ? apply(...fallback) : undefined;
  }

  async #judge(
    { finding, obstacle, wasSeen }: Offer,
    fix: Fix,
    original: Version,
    fixed: Version,
  ): Promise<void> {
    const wasVerified = fix.status === "verified";
    const earlier = wasVerified ? fix.checks : [];
    Object.assign(fix, { status: "unverified", reason: "it has not been run on TensorFlow" });
    if (!wasSeen) {
      fix.reason = "on TensorFlow these lines did not run, or did not make the graph grow";
      return;
    }
    const file = this.setting.workspace.wayOf(fileOf(fix));
    const key = JSON.stringify([
      file,
      fix.id,
      finding.locations.map(({ code }) => code),
      fix.edits.map(({ text }) => text),
    ]);
    const verdict =
      this.#refused.get(key) ??
      (await judge({ original, fixed, finding, file, claims: fix.claims, wasVerified }));
    const reason = fix.claims.assumption || obstacle;
    if (verdict.status === "verified" && reason && !wasVerified)
      Object.assign(verdict, { status: "unverified", reason });
    if (verdict.status !== "verified") this.#refused.set(key, verdict);
    const { before, after, checks } = verdict;
    Object.assign(fix, verdict, {
      before,
      after,
      checks: [...earlier, ...checks],
      compared: undefined,
    });
  }
}

export async function fixOnTensorFlow(
  invocation: Invocation,
  target: Target,
  projects: Projects,
): Promise<Fixed> {
  const { unsafe = false, json } = invocation.flags;
  const setting = await settingOf(invocation, target, projects);
  const { workspace, job } = setting;
  if (!json)
    err(
      harmless(`Running ${job.python} ${job.args.join(" ")} in a copy of ${job.root}`).concat("\n"),
    );
  const stopper = new AbortController();
  const stop = () => stopper.abort(new CliError("LimitError", "stopped"));
  for (const signal of ENDING_SIGNALS) process.on(signal, stop);
  const stage = new Stage(job, stopper.signal);
  const fixer = new Fixer(setting, stage, stopper.signal, unsafe);
  try {
    await fixer.run();
  } catch (failure) {
    if (failure !== stopper.signal.reason || !fixer.report) throw failure;
  } finally {
    stage.close();
    for (const signal of ENDING_SIGNALS) process.off(signal, stop);
  }
  const report = fixer.report as Report;
  // Only what was judged on TensorFlow may be called verified.
  for (const fix of report.findings.flatMap(({ fixes }) => fixes)) {
    if (fix.status === "verified")
      Object.assign(fix, { status: "unverified", reason: "it has not been run on TensorFlow" });
  }
  return workspace.conclude(report, fixer.hints, stopper.signal.aborted);
}
