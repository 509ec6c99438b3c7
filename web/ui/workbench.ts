// <graphloop-workbench>: the editor and its panels, around one Runner.
//
// It fires `edit` when its program is changed from within, `run` with the report when a run ends,
// and `fix` with the fix when one is applied. It stores nothing: that is for the page around it.
import { html, LitElement, nothing, type TemplateResult, unsafeCSS } from "lit";
import type { Limits } from "../engine/options.ts";
import type { Box } from "../engine/picture.ts";
import type { Fix, Location, ProgramError, Report } from "../engine/report.ts";
import type { Settings } from "../engine/worker.ts";
import { afterPaint } from "./after-paint.ts";
import { download } from "./download.ts";
import { Editor } from "./editor/editor.ts";
import { allPanels, onePanel, type Parts } from "./layouts.ts";
import type { Program } from "./link.ts";
import { appliedFix } from "./panels/evidence.ts";
import { concerns, exampleCard } from "./panels/example.ts";
import { findings } from "./panels/findings.ts";
import { lifted, liftedCard } from "./panels/limits.ts";
import { type Moment, meters } from "./panels/meters.ts";
import { errorCard, failureCard, output, sketchCard } from "./panels/output.ts";
import { type Panel, tabs } from "./panels/tabs.ts";
import "./panels/timeline.ts";
import { type BackendChoice, type ModeChoice, statusLine, toolbar } from "./panels/toolbar.ts";
import { lastSample, type Run, Runner } from "./runner.ts";
import styles from "./workbench.css?inline";

/** How long typing must pause before the program runs again. */
const PAUSE_MS = 700;

interface Applied {
  fix: Fix;
  before: string;
  after: string;
  /** The run that it was a fix for. */
  run: Run | undefined;
}

interface Opening {
  /** Whole lines that run before the program, and are hidden. */
  setup?: string;
  example?: string;
  limits?: Limits;
}

/** A sketch, a pasted traceback and an error before the first node have no figures worth showing. */
function hasFigures({ basis, graphs, error, findings }: Report): boolean {
  const isBlank = graphs.length === 0 && (error !== null || findings.some(({ quoted }) => quoted));
  return basis === "run" && !isBlank;
}

export class Workbench extends LitElement {
  static override styles = unsafeCSS(styles);
  static override properties = {
    tf: {},
    backend: {},
    panels: { attribute: false },
    readOnly: { attribute: false },
    tab: { state: true },
    moment: { state: true },
  };

  declare tf: ModeChoice;
  declare backend: BackendChoice;
  /** If set, only these are shown, as tabs, and the mode and backend are not for the user to choose. */
  declare panels: Panel[] | undefined;
  declare readOnly: boolean;
  /** Whether it runs a program that is opened or edited, or waits for Run. */
  autorun = true;
  /** The modules and data files that the program may read. */
  files: Record<string, string | Uint8Array> = {};
  /** The calls that the user wrote for a function that nothing calls. */
  example: string | undefined;

  declare private tab: Panel | undefined;
  /** The turn that the graph has been dragged back to. */
  declare private moment: Moment | undefined;

  readonly #runner = new Runner(this);
  readonly #editor = new Editor({
    onChange: () => {
      if (this.example && !concerns(this.example, this.source)) this.example = undefined;
      this.#edited();
    },
    onRun: () => this.run(),
    onLine: (line) => {
      const graphs = this.renderRoot.querySelector("graphloop-graphs");
      if (graphs) graphs.line = line;
    },
    namesIn: (namespace) => {
      const tf = this.#runner.reported?.report?.mode === "tf2" ? 2 : 1;
      return this.#runner.client.ask((engine) => engine.namesIn(namespace, tf));
    },
  });
  readonly #arrange = (picture: Box, open: Set<string>) =>
    this.#runner.client.ask((engine) => engine.layOut(picture, open));
  readonly #reveal = (location: Location) => this.#editor.reveal(location);
  readonly #light = (lines: number[]) => this.#editor.light(lines);
  readonly #markSoon = afterPaint(() => this.#mark());
  #pause: ReturnType<typeof setTimeout> | undefined;
  #marked: Report | undefined;
  /** Kept through later edits, so that undoing those brings its comparison back. */
  #applied: Applied[] = [];
  /** Those that the user has lifted. They are never stored, so no link can lift one. */
  #limits: Limits = {};

  constructor() {
    super();
    this.tf = "auto";
    this.backend = "auto";
    this.readOnly = false;
  }

  /** The whole text, with any hidden set-up. */
  get source(): string {
    return this.#editor.text;
  }

  get visibleSource(): string {
    return this.#editor.visibleText;
  }

  /** What a draft or a link keeps. */
  get program(): Program {
    const { source, tf, backend, example } = this;
    const modules = Object.entries(this.files).filter(
      (file): file is [string, string] => typeof file[1] === "string",
    );
    return { source, tf, backend, example, modules: Object.fromEntries(modules) };
  }

  /** Shows another program. */
  open(source: string, { setup = "", example, limits = {} }: Opening = {}): void {
    clearTimeout(this.#pause);
    this.#editor.open(source, setup);
    this.example = example;
    this.#limits = limits;
    this.#applied = [];
    this.tab = undefined;
    this.#runner.forget();
    if (this.autorun) this.run();
  }

  /** Changes the text, as one step that can be undone. */
  replace(source: string): void {
    this.#editor.replace(source);
  }

  async run(): Promise<Report | undefined> {
    clearTimeout(this.#pause);
    this.moment = undefined;
    const report = await this.#runner.start(this.source, { ...this.#settings(), verify: true });
    if (report) this.#fire("run", report);
    return report;
  }

  stop(): void {
    clearTimeout(this.#pause);
    this.#runner.stop();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#pause);
  }

  override updated(): void {
    this.#editor.readOnly = this.readOnly;
    // A run's first findings are the most that the page ever draws at once, so their marks wait.
    if (this.#runner.busy) this.#markSoon();
    else this.#mark();
  }

  override render(): TemplateResult {
    const { run, reported, busy } = this.#runner;
    const { tf, backend, panels } = this;
    const parts: Parts = {
      editor: this.#editor.dom,
      notices: this.#notices(),
      panel: (name) => this.#panel(name),
      isStale: reported !== run,
    };
    const choose = (choice: object) => {
      Object.assign(this, choice);
      this.#fire("edit");
      this.run();
    };
    return html`<div class="frame">
      ${toolbar({
        busy,
        run: () => this.run(),
        stop: () => this.stop(),
        choices: panels ? undefined : { tf, backend, ran: reported?.report, choose },
      })}
      ${panels ? this.#tabbed(parts, panels) : allPanels(parts)} ${statusLine(run)}
    </div>`;
  }

  #mark(): void {
    const { run } = this.#runner;
    if (!run?.report || run.report === this.#marked || run.source !== this.source) return;
    this.#marked = run.report;
    this.#editor.mark(run.report);
  }

  /** Until the user picks a tab, the first that has something to say is shown. */
  #tabbed(parts: Parts, panels: Panel[]): TemplateResult {
    const { run, reported, busy } = this.#runner;
    const hasNews = (name: Panel) =>
      name === "findings"
        ? !reported || reported.report?.findings.length || this.#appliedNow()
        : name !== "output" || output(reported) !== nothing;
    const chosen = panels.find((name) => name === this.tab) ?? panels.find(hasNews) ?? panels[0];
    if (!chosen) return html`<div class="panes">${parts.editor}</div>`;
    const choose = (panel: Panel) => {
      this.tab = panel;
    };
    const bar = tabs({ panels, chosen, choose, totals: run && lastSample(run) });
    const blank = !run ? "Press Run to build the graph." : busy ? "Running…" : "Nothing to show.";
    return onePanel(parts, bar, chosen, blank);
  }

  #notices(): unknown[] {
    const { run, reported } = this.#runner;
    const report = reported?.report;
    const calls = this.example ?? report?.example;
    const write = (example: string | undefined) => {
      this.example = example;
      this.#edited();
    };
    const isWritten = this.example !== undefined;
    return [
      liftedCard(this.#limits, () => this.#runWith({})),
      run?.failure ? failureCard(run.failure, () => this.run()) : nothing,
      calls === undefined
        ? nothing
        : exampleCard({ calls, isWritten, isReadOnly: this.readOnly, write }),
      report?.error ? this.#error(report.error, report.file) : nothing,
      report?.basis === "sketch" ? sketchCard(report.assumptions ?? []) : nothing,
    ];
  }

  #error(error: ProgramError, file: string): unknown {
    const { source } = this;
    const { run, reported } = this.#runner;
    const canEdit = !this.readOnly && reported?.source === source;
    const limit = error.setting;
    const isLifted = limit && this.#limits[limit];
    // The run under way may go on for ever, and this error is not true of it.
    if (isLifted && run !== reported) return nothing;
    return errorCard(
      error,
      { file, source },
      {
        reveal: this.#reveal,
        mend: canEdit ? (edits) => this.#runAfter(() => this.#editor.apply(edits)) : undefined,
        lift: limit && !isLifted ? () => this.#runWith(lifted(this.#limits, limit)) : undefined,
      },
    );
  }

  #panel(name: Panel): unknown {
    const { run, reported } = this.#runner;
    const report = reported?.report;
    // Until a run has made a node, its figures would only flash to zero between two quick runs.
    const live = lastSample(run).nodes === 0 && !run?.report ? (reported ?? run) : run;
    switch (name) {
      case "charts":
        if (live?.report && !hasFigures(live.report)) return nothing;
        return meters(live, this.#appliedNow()?.run, this.moment);
      case "output":
        return output(run?.stdout ? run : reported);
      case "findings":
        return reported && report ? this.#findings(reported, report) : nothing;
      case "graph":
        return this.#graphs();
      case "timeline":
        return report?.timeline?.some(({ bytes }) => bytes > 0)
          ? html`<graphloop-timeline .report=${report} .isAlone=${!!this.panels} .light=${this.#light}></graphloop-timeline>`
          : nothing;
    }
  }

  #appliedNow(): Applied | undefined {
    const { source } = this;
    return this.#applied.findLast(({ after }) => after === source);
  }

  #findings(run: Run, report: Report): unknown[] {
    const applied = this.#appliedNow();
    const isStale = run.source !== this.source;
    const undo = () => applied && this.#runAfter(() => this.#editor.replace(applied.before));
    return [
      applied ? appliedFix(applied.fix, undo) : nothing,
      applied && isStale
        ? nothing
        : findings({
            report,
            file: report.file,
            source: run.source,
            isVerifying: run.phase !== "done",
            isStale,
            apply: this.readOnly ? undefined : (fix) => this.#apply(fix),
            reveal: this.#reveal,
          }),
    ];
  }

  /** The last picture stays until the next is ready, so that the editor above it keeps its size. */
  #graphs(): unknown {
    const { pictures, source = "" } = this.#runner.pictured ?? {};
    if (!pictures?.length) return nothing;
    if (!customElements.get("graphloop-graphs")) import("./graph/graphs.ts");
    const showMoment = ({ detail }: CustomEvent<Moment | null>) => {
      this.moment = detail ?? undefined;
    };
    return html`<graphloop-graphs
      .pictures=${pictures}
      .arrange=${this.#arrange}
      .downloadGraphDef=${(graph: number) => this.#downloadGraphDef(source, graph)}
      @point=${({ detail }: CustomEvent<number[]>) => this.#light(detail)}
      @moment=${showMoment}
    ></graphloop-graphs>`;
  }

  #settings(): Settings {
    const tf = this.tf === "auto" ? "auto" : this.tf === "1" ? 1 : 2;
    const { backend, files, example } = this;
    return { tf, backend, files, example, limits: this.#limits };
  }

  async #downloadGraphDef(source: string, graph: number): Promise<void> {
    const { example } = this.#runner.pictured?.report ?? {};
    const options = {
      ...this.#settings(),
      example,
      graph,
      limits: { seconds: 20, ...this.#limits },
    };
    const { graphDef, error } = await this.#runner.client.ask((engine) =>
      engine.exportGraph(source, options),
    );
    if (!graphDef) throw new Error(error?.message ?? "The program did not finish.");
    download("graph.pb", graphDef);
  }

  #edited(): void {
    clearTimeout(this.#pause);
    if (this.autorun) this.#pause = setTimeout(() => this.run(), PAUSE_MS);
    this.requestUpdate();
    this.#fire("edit");
  }

  #apply(fix: Fix): void {
    const { source: before } = this;
    const { reported: run } = this.#runner;
    this.#runAfter(() => this.#editor.apply(fix.edits));
    this.#applied.push({ fix, before, after: this.source, run });
    this.#fire("fix", fix);
  }

  #runWith(limits: Limits): void {
    this.#runAfter(() => {
      this.#limits = limits;
    });
  }

  /** The button that asked for this is about to go, so the focus moves to what replaces it. */
  #runAfter(change: () => void): void {
    change();
    this.run();
    const results = this.renderRoot.querySelector<HTMLElement>(".results");
    results?.focus({ preventScroll: true });
    results?.scrollTo(0, 0);
  }

  #fire(type: "edit" | "run" | "fix", detail?: Report | Fix): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }
}

customElements.define("graphloop-workbench", Workbench);

declare global {
  interface HTMLElementTagNameMap {
    "graphloop-workbench": Workbench;
  }
}
