// The state of the playground's latest run. A new run cancels the one before it.
import type { ReactiveController, ReactiveControllerHost } from "lit";
import type { CoreProjectSource } from "#core";
import { EngineClient } from "../engine/client.ts";
import type { Limits } from "../engine/options.ts";
import type { Picture } from "../engine/picture.ts";
import type { Progress, Report } from "../engine/report.ts";
import { totalNodes } from "../engine/summary.ts";
import type { News, Settings } from "../engine/worker.ts";
import { folderOf, isScript, type Project, type Sources, textOf } from "./project.ts";

export type Sample = Pick<Progress, "turns" | "nodes" | "graphBytes" | "tensorflowBytes">;

export interface Run {
  readonly sources: Sources;
  phase: Progress["phase"] | "starting";
  /** The totals as the loops turned, starting from nothing. */
  samples: Sample[];
  stdout: string;
  /** Set as soon as there are findings. */
  report?: Report;
  pictures?: Picture[];
  /** Whether Stop has been asked for. */
  isStopped?: boolean;
  /** What went wrong with the engine itself. */
  failure?: string;
}

const MOST_SAMPLES = 1000;
/** Progress arrives a hundred times a second, and drawing it all would slow the program. */
const REDRAW_MS = 50;
const NOTHING: Sample = { turns: 0, nodes: 0, graphBytes: 0, tensorflowBytes: 0 };

export const lastSample = (run: Run | undefined): Sample => run?.samples.at(-1) ?? NOTHING;

function addSample(run: Run, sample: Sample): void {
  const isKept = ({ turns }: Sample, i: number) =>
    turns < sample.turns && (run.samples.length < MOST_SAMPLES || i % 2 === 0);
  run.samples = [...run.samples.filter(isKept), sample];
}

function addReport(run: Run, report: Report): void {
  run.report = report;
  run.stdout = report.stdout;
  if (report.recorded) {
    const { moments } = report.recorded;
    // A library's loop, such as that of `fit`, has steps and no turn of the user's.
    const axis = moments.at(-1)?.turns ? "turns" : "steps";
    for (const at of moments)
      addSample(run, { ...at, turns: at[axis], tensorflowBytes: at.residentBytes });
    return;
  }
  addSample(run, { ...report.memory, turns: lastSample(run).turns, nodes: totalNodes(report) });
}

/** With `programs`, a fix in a module is also verified under the other scripts that import it. */
type ProjectSettings = Settings & Pick<CoreProjectSource, "programs">;

function settingsOf(project: Project, limits: Limits): ProjectSettings {
  const { entry: file, backend, example } = project;
  const tf = project.tf === "auto" ? "auto" : project.tf === "1" ? 1 : 2;
  const files = Object.fromEntries(project.files);
  const programs = Object.keys(files).filter(isScript);
  const folder = folderOf(file).slice(0, -1) || ".";
  return { file, folder, files, programs, tf, backend, example, limits };
}

export class Runner implements ReactiveController {
  run: Run | undefined;
  /** The latest runs to have a report and pictures. They stay on show until the next has its own. */
  reported: Run | undefined;
  pictured: Run | undefined;
  /** Asked before each run. A report that it gives takes the place of the run. */
  substitute: ((project: Project, client: EngineClient) => Promise<Report | undefined>) | undefined;
  readonly #host: ReactiveControllerHost;
  readonly client = new EngineClient();
  #stopper = new AbortController();
  #redraw: ReturnType<typeof setTimeout> | undefined;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController(this);
  }

  get busy(): boolean {
    return this.run !== undefined && this.run.phase !== "done";
  }

  /** Resolves with the report, or with nothing if the engine failed or a newer run took over. */
  async start(project: Project, limits: Limits): Promise<Report | undefined> {
    this.stop();
    this.#stopper = new AbortController();
    const settings = settingsOf(project, limits);
    const run: Run = {
      sources: project,
      phase: "starting",
      samples: [NOTHING],
      stdout: "",
    };
    this.run = run;
    this.#host.requestUpdate();
    try {
      const listen = (news: News) => this.#hear(run, news);
      const source = textOf(project, project.entry);
      const { signal } = this.#stopper;
      addReport(
        run,
        (this.substitute && (await this.substitute(project, this.client))) ??
          (await this.client.check(source, { ...settings, verify: true }, signal, listen)),
      );
    } catch (failure) {
      if ((failure as Error).name !== "AbortError") run.failure = (failure as Error).message;
    }
    run.phase = "done";
    if (run !== this.run) return undefined;
    this.reported = run;
    this.pictured = run;
    this.#host.requestUpdate();
    return run.failure ? undefined : run.report;
  }

  /** The GraphDef of the run whose graph is shown, however that run ended. */
  async graphDef(graph: number): Promise<Uint8Array> {
    if (this.pictured !== this.run) throw new Error("a newer run has taken this one's place.");
    return this.client.ask((engine) => engine.graphDef(graph));
  }

  stop(): void {
    if (this.run) this.run.isStopped = true;
    this.#stopper.abort();
    this.#host.requestUpdate();
  }

  /** Drops all that is known of the program, since another is taking its place. */
  forget(): void {
    this.stop();
    this.run = undefined;
    this.reported = undefined;
    this.pictured = undefined;
  }

  hostDisconnected(): void {
    this.client.close();
  }

  #hear(run: Run, news: News): void {
    if (run !== this.run) return;
    const { phase } = run;
    if ("findings" in news) {
      addReport(run, news.findings);
      this.reported = run;
    } else if ("pictures" in news) {
      run.pictures = news.pictures;
      this.pictured = run;
    } else {
      if (news.progress.phase !== "done") run.phase = news.progress.phase;
      if (!run.report) {
        run.stdout += news.progress.stdout;
        addSample(run, news.progress);
      }
    }
    if (run.phase !== phase) this.#host.requestUpdate();
    if (phase === "verifying" && "progress" in news) return;
    this.#redraw ??= setTimeout(() => {
      this.#redraw = undefined;
      this.#host.requestUpdate();
    }, REDRAW_MS);
  }
}
