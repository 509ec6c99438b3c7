// <graphloop-playground>: the editor and its panels, around one Runner.
//
// It fires `edit` when its text is changed from within, `run` with the report when a run ends, and
// `fix` with the fix when one is applied. It stores nothing: that is for the page around it.
import { html, LitElement, nothing, type TemplateResult, unsafeCSS } from "lit";
import type { Fix, Location, Report } from "../engine/report.ts";
import { warningsOf } from "../engine/summary.ts";
import { Editor } from "./editor/editor.ts";
import { appliedFix } from "./panels/evidence.ts";
import { findings } from "./panels/findings.ts";
import { meters } from "./panels/meters.ts";
import { errorCard, output } from "./panels/output.ts";
import { type BackendChoice, type ModeChoice, statusText, toolbar } from "./panels/toolbar.ts";
import styles from "./playground.css?inline";
import { Runner } from "./runner.ts";

/** How long typing must pause before the program runs again. */
const PAUSE_MS = 700;

interface Applied {
  fix: Fix;
  before: string;
  after: string;
}

export class Playground extends LitElement {
  static override styles = unsafeCSS(styles);
  static override properties = { tf: {}, backend: {} };

  declare tf: ModeChoice;
  declare backend: BackendChoice;
  /** The modules and data files that the program may read. */
  files: Record<string, string | Uint8Array> = {};

  readonly #runner = new Runner(this);
  readonly #editor = new Editor({ onChange: () => this.#edited(), onRun: () => this.run() });
  #pause: ReturnType<typeof setTimeout> | undefined;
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

  async run(): Promise<Report | undefined> {
    clearTimeout(this.#pause);
    const tf = this.tf === "auto" ? "auto" : this.tf === "1" ? 1 : 2;
    const settings = { tf, backend: this.backend, files: this.files, verify: true } as const;
    const report = await this.#runner.start(this.source, settings);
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
    return html`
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
      <p class="status ${busy ? "busy" : ""}" role="status" data-phase=${run?.phase ?? "idle"}>
        ${statusText(run)}
      </p>
    `;
  }

  #results(): unknown[] {
    const { run, busy } = this.#runner;
    const { source } = this;
    const report = run?.report;
    const applied = this.#applied.findLast(({ after }) => after === source);
    const reveal = (location: Location) => this.#editor.reveal(location);
    return [
      meters(run, report !== undefined && warningsOf(report).length > 0),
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
    ];
  }

  #edited(): void {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.run(), PAUSE_MS);
    this.requestUpdate();
    this.#fire("edit");
  }

  #apply(fix: Fix): void {
    const before = this.source;
    this.#rewrite(() => this.#editor.apply(fix.edits));
    this.#applied.push({ fix, before, after: this.source });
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

customElements.define("graphloop-playground", Playground);

declare global {
  interface HTMLElementTagNameMap {
    "graphloop-playground": Playground;
  }
}
