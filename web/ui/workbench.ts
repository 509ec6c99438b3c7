// <graphloop-workbench>: the editor and its panels, around one Runner.
//
// It fires `edit` when its text is changed from within, `run` with the report when a run ends, and
// `fix` with the fix when one is applied. It stores nothing: that is for the page around it.
import { html, LitElement, nothing, type TemplateResult, unsafeCSS } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Box } from "../engine/picture.ts";
import type { Fix, Location, Report } from "../engine/report.ts";
import type { Settings } from "../engine/worker.ts";
import { download } from "./download.ts";
import { Editor } from "./editor/editor.ts";
import { appliedFix } from "./panels/evidence.ts";
import "./panels/graphs.ts";
import { findings } from "./panels/findings.ts";
import { meters } from "./panels/meters.ts";
import { errorCard, output } from "./panels/output.ts";
import { timeline } from "./panels/timeline.ts";
import { type BackendChoice, type ModeChoice, statusText, toolbar } from "./panels/toolbar.ts";
import { type Run, Runner } from "./runner.ts";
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

export class Workbench extends LitElement {
  static override styles = unsafeCSS(styles);
  static override properties = { tf: {}, backend: {} };

  declare tf: ModeChoice;
  declare backend: BackendChoice;
  /** The modules and data files that the program may read. */
  files: Record<string, string | Uint8Array> = {};

  readonly #runner = new Runner(this);
  readonly #editor = new Editor({
    onChange: () => this.#edited(),
    onRun: () => this.run(),
    onLine: (line) => {
      const graphs = this.renderRoot.querySelector("graphloop-graphs");
      if (graphs) graphs.line = line;
    },
    namesIn: (namespace) => {
      const tf = this.#runner.run?.report?.mode === "tf2" ? 2 : 1;
      return this.#runner.client.ask((engine) => engine.namesIn(namespace, tf));
    },
  });
  readonly #arrange = (picture: Box, open: Set<string>) =>
    this.#runner.client.ask((engine) => engine.layOut(picture, open));
  #pause: ReturnType<typeof setTimeout> | undefined;
  #pictured: Run | undefined;
  #marked: Report | undefined;
  /** Kept through later edits, so that undoing those brings its comparison back. */
  #applied: Applied[] = [];

  constructor() {
    super();
    this.tf = "auto";
    this.backend = "auto";
  }

  get source(): string {
    return this.#editor.text;
  }

  /** Shows another program, and runs it. */
  open(source: string): void {
    this.#editor.open(source);
    this.#applied = [];
    this.run();
  }

  /** Changes the text, as one step that can be undone. */
  replace(source: string): void {
    this.#editor.replace(source);
  }

  async run(): Promise<Report | undefined> {
    clearTimeout(this.#pause);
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

  override firstUpdated(): void {
    this.#editor.setRoot(this.renderRoot as ShadowRoot);
  }

  override updated(): void {
    const run = this.#runner.run;
    if (!run?.report || run.report === this.#marked || run.source !== this.source) return;
    this.#marked = run.report;
    this.#editor.mark(run.report);
  }

  override render(): TemplateResult {
    const { run, busy } = this.#runner;
    return html`<div class="frame">
      ${toolbar({
        busy,
        tf: this.tf,
        backend: this.backend,
        run: () => this.run(),
        stop: () => this.stop(),
        choose: (choice) => {
          Object.assign(this, choice);
          this.#fire("edit");
          this.run();
        },
      })}
      <div class="editor">${this.#editor.dom}</div>
      <div class="results" tabindex="-1">${this.#results()}</div>
      ${this.#graphs()}
      <p class="status ${busy ? "busy" : ""}" role="status" data-phase=${run?.phase ?? "idle"}>
        ${statusText(run)}
      </p>
    </div>`;
  }

  #results(): unknown[] {
    const { run, busy } = this.#runner;
    const { source } = this;
    const report = run?.report;
    const applied = this.#applied.findLast(({ after }) => after === source);
    const reveal = (location: Location) => this.#editor.reveal(location);
    return [
      meters(run, applied?.run),
      applied
        ? appliedFix(applied.fix, () => this.#rewrite(() => this.#editor.replace(applied.before)))
        : nothing,
      report?.error ? errorCard(report.error, report.file, reveal) : nothing,
      run && report
        ? findings({
            report,
            source: run.source,
            isVerifying: busy,
            isStale: run.source !== source,
            apply: (fix) => this.#apply(fix),
            reveal,
          })
        : nothing,
      run ? output(run) : nothing,
      report
        ? guard([report], () => timeline(report, (lines) => this.#editor.light(lines)))
        : nothing,
    ];
  }

  /** The last picture stays until the next is ready, so that the editor above it keeps its size. */
  #graphs(): unknown {
    const { run } = this.#runner;
    if (run?.pictures) this.#pictured = run;
    const { pictures, source = "" } = this.#pictured ?? {};
    if (!pictures?.length) return nothing;
    return html`<graphloop-graphs
      .pictures=${pictures}
      .arrange=${this.#arrange}
      .downloadGraphDef=${(graph: number) => this.#downloadGraphDef(source, graph)}
      @point=${({ detail }: CustomEvent<number[]>) => this.#editor.light(detail)}
    ></graphloop-graphs>`;
  }

  #settings(): Settings {
    const tf = this.tf === "auto" ? "auto" : this.tf === "1" ? 1 : 2;
    return { tf, backend: this.backend, files: this.files };
  }

  async #downloadGraphDef(source: string, graph: number): Promise<void> {
    const options = { ...this.#settings(), graph, limits: { seconds: 20 } };
    const { graphDef, error } = await this.#runner.client.ask((engine) =>
      engine.exportGraph(source, options),
    );
    if (!graphDef) throw new Error(error?.message ?? "The program did not finish.");
    download("graph.pb", graphDef);
  }

  #edited(): void {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.run(), PAUSE_MS);
    this.requestUpdate();
    this.#fire("edit");
  }

  #apply(fix: Fix): void {
    const { source: before } = this;
    const { run } = this.#runner;
    this.#rewrite(() => this.#editor.apply(fix.edits));
    this.#applied.push({ fix, before, after: this.source, run });
    this.#fire("fix", fix);
  }

  /** The button that asked for this is about to go, so the focus moves to what replaces it. */
  #rewrite(edit: () => void): void {
    edit();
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
