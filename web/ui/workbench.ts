// <graphloop-workbench>: one Workspace and one Runner, and the commands that join them.
//
// It fires `edit` when its project is changed from within, `run` with the report when a run ends,
// and `fix` with the fix when one is applied. It stores nothing: that is for the page around it.
import { html, LitElement, nothing, type TemplateResult, unsafeCSS } from "lit";
import type { Limits } from "../engine/options.ts";
import type { Box } from "../engine/picture.ts";
import type { Fix, Report } from "../engine/report.ts";
import { warningsOf } from "../engine/summary.ts";
import { afterPaint } from "./after-paint.ts";
import { download } from "./download.ts";
import { filesPane } from "./files.ts";
import { allPanels, onePanel, type Parts } from "./layouts.ts";
import { concerns } from "./panels/example.ts";
import type { Moment } from "./panels/meters.ts";
import { output } from "./panels/output.ts";
import { type Panel, tabs } from "./panels/tabs.ts";
import { type BackendChoice, type ModeChoice, statusLine, toolbar } from "./panels/toolbar.ts";
import { haveSameFiles, type Project, projectOf, textOf } from "./project.ts";
import { type Applied, type Bench, results } from "./results.ts";
import { lastSample, Runner } from "./runner.ts";
import styles from "./workbench.css?inline";
import { Workspace } from "./workspace.ts";

/** How long typing must pause before the program runs again. */
const PAUSE_MS = 700;
/** These have an undo of their own. */
const TEXT_FIELDS = "textarea, input:not([type]), input[type=search]";

interface Opening {
  /** How much of the program's start is set-up, in whole lines, which is not shown. */
  hidden?: number;
  limits?: Limits;
}

export class Workbench extends LitElement {
  static override styles = unsafeCSS(styles);
  static override properties = {
    tf: {},
    backend: {},
    panels: { attribute: false },
    readOnly: { attribute: false },
    hasTree: { type: Boolean, attribute: "tree" },
    isTreeOpen: { state: true },
    tab: { state: true },
    moment: { state: true },
  };

  declare tf: ModeChoice;
  declare backend: BackendChoice;
  /** If set, only these are shown, as tabs, and the mode and backend are not for the user to choose. */
  declare panels: Panel[] | undefined;
  declare readOnly: boolean;
  /** Whether the user may add and remove files, and choose the one to run. */
  declare hasTree: boolean;
  /** Whether it runs a program that is opened or edited, or waits for Run. */
  autorun = true;
  /** The playground whose examples and lessons the results lead to. */
  home = new URL("./", location.href).href;

  declare private isTreeOpen: boolean;
  declare private tab: Panel | undefined;
  /** The turn that the graph has been dragged back to. */
  declare private moment: Moment | undefined;

  readonly #runner = new Runner(this);
  readonly #workspace: Workspace = new Workspace({
    onEdit: () => {
      if (this.#example && !concerns(this.#example, this.source)) this.#example = undefined;
      this.#edited();
    },
    onShow: () => this.requestUpdate(),
    onLine: (line) => {
      const graphs = this.renderRoot.querySelector("graphloop-graphs");
      if (graphs)
        graphs.line = line === undefined ? undefined : { file: this.#workspace.shown, line };
    },
    namesIn: (namespace) => {
      const tf = this.#runner.reported?.report?.mode === "tf2" ? 2 : 1;
      return this.#runner.client.ask((engine) => engine.namesIn(namespace, tf));
    },
  });
  readonly #arrange = (picture: Box, open: Set<string>) =>
    this.#runner.client.ask((engine) => engine.layOut(picture, open));
  readonly #markSoon = afterPaint(() => this.#mark());
  #pause: ReturnType<typeof setTimeout> | undefined;
  /** The calls that the user wrote for a function that nothing calls. */
  #example: string | undefined;
  /** Kept through later edits, so that undoing those brings its comparison back. */
  #applied: Applied[] = [];
  /** The limits that the user has lifted. They are never stored, so no link can lift one. */
  #limits: Limits = {};

  constructor() {
    super();
    this.tf = "auto";
    this.backend = "auto";
    this.readOnly = false;
    this.isTreeOpen = false;
    this.#workspace.open(this.#projectOf(""));
    this.addEventListener("keydown", (event) => this.shortcut(event), { capture: true });
  }

  /** The text of the file that is run, with any hidden set-up. */
  get source(): string {
    const { sources } = this.#workspace;
    return textOf(sources, sources.entry);
  }

  /** The report on the text as it stands. After an edit there is none, until the next run has one. */
  get report(): Report | undefined {
    const { run } = this.#runner;
    return run && haveSameFiles(run.sources, this.#workspace.sources) ? run.report : undefined;
  }

  set substitute(substitute: Runner["substitute"]) {
    this.#runner.substitute = substitute;
  }

  /** How much of `source` is hidden. */
  get hiddenLength(): number {
    return this.#workspace.editor.hiddenIn(this.#workspace.sources.entry);
  }

  get project(): Project {
    const { tf, backend } = this;
    return { ...this.#workspace.sources, tf, backend, example: this.#example };
  }

  /** Shows another project, or one file's text with the settings that are in force. */
  open(given: Project | string, { hidden = 0, limits = {} }: Opening = {}): void {
    const project = typeof given === "string" ? this.#projectOf(given) : given;
    clearTimeout(this.#pause);
    this.#workspace.open(project, hidden);
    this.#takeSettings(project);
    this.#limits = limits;
    this.#applied = [];
    this.tab = undefined;
    this.isTreeOpen = project.files.size > this.#workspace.tabs.length;
    this.#runner.forget();
    this.#results()?.scrollTo(0, 0);
    if (this.autorun) this.run();
  }

  /** Takes another version of what is open, as a step that can be undone. It fires no `edit`. */
  revise(given: Project | string): void {
    const project = typeof given === "string" ? this.#projectOf(given) : given;
    this.#workspace.update(project);
    this.#takeSettings(project);
    this.#runSoon();
  }

  async run(): Promise<Report | undefined> {
    clearTimeout(this.#pause);
    this.moment = undefined;
    const last = this.#runner.reported;
    if (last && !haveSameFiles(last.sources, this.#workspace.sources))
      this.#results()?.scrollTo(0, 0);
    const report = await this.#runner.start(this.project, this.#limits);
    if (report) this.#fire("run", report);
    return report;
  }

  stop(): void {
    clearTimeout(this.#pause);
    this.#runner.stop();
  }

  /** Moves the focus to the first fix that can be applied, or else to the results. */
  focusResults(): void {
    const results = this.#results();
    (results?.querySelector<HTMLElement>(".fix button:enabled") ?? results)?.focus();
  }

  /** Ctrl+Enter runs, and Ctrl+Z undoes a fix that was just applied, in all its files. */
  shortcut(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
    const isInField = (event.composedPath()[0] as Element).matches(TEXT_FIELDS);
    if (event.key === "Enter") this.run();
    else if (event.key.toLowerCase() === "z" && !isInField && this.#appliedNow()) this.#undo();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#pause);
  }

  override updated(): void {
    this.#workspace.editor.readOnly = this.readOnly;
    // Drawing a run's first findings is the page's longest task, so the editor's marks wait a
    // frame.
    if (this.#runner.busy) this.#markSoon();
    else this.#mark();
  }

  override render(): TemplateResult {
    const { run, reported, busy } = this.#runner;
    const { tf, backend, panels } = this;
    const parts: Parts = { editor: this.#files(), ...results(this.#bench()) };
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
      ${panels ? this.#tabbed(parts, panels) : allPanels(parts, () => this.focusResults())}
      ${statusLine(run)}
    </div>`;
  }

  #files(): TemplateResult {
    const report = this.#runner.reported?.report;
    const blamed = report ? warningsOf(report).flatMap(({ locations }) => locations[0] ?? []) : [];
    const toggle = () => {
      this.isTreeOpen = !this.isTreeOpen;
    };
    return filesPane({
      workspace: this.#workspace,
      guilty: new Set(blamed.map(({ file }) => file)),
      tree: this.hasTree ? { isOpen: this.isTreeOpen, toggle } : undefined,
    });
  }

  /** Until the user picks a tab, the first that has something to say is shown. */
  #tabbed(parts: Parts, panels: Panel[]): TemplateResult {
    const { run, reported, busy } = this.#runner;
    const hasNews = (name: Panel) =>
      name === "findings"
        ? !reported ||
          reported.report?.findings.length ||
          reported.report?.topic ||
          this.#appliedNow()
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

  #bench(): Bench {
    const workspace = this.#workspace;
    return {
      runner: this.#runner,
      sources: workspace.sources,
      applied: this.#appliedNow(),
      example: this.#example,
      limits: this.#limits,
      moment: this.moment,
      isReadOnly: this.readOnly,
      isTabbed: this.panels !== undefined,
      home: this.home,
      arrange: this.#arrange,
      run: () => this.run(),
      runWith: (limits) => {
        this.#limits = limits;
        this.#runAgain();
      },
      writeExample: (calls) => {
        this.#example = calls;
        this.#edited();
      },
      apply: (fix) => this.#apply(fix),
      undo: () => {
        this.#undo();
        this.#results()?.focus({ preventScroll: true });
      },
      mend: (edits) => {
        workspace.apply(edits);
        this.#runAgain();
      },
      reveal: (location) => workspace.reveal(location),
      revealLine: ({ file, line }) => workspace.revealLine(file, line),
      light: (places) => workspace.light(places),
      showMoment: (moment) => {
        this.moment = moment;
      },
      downloadGraphDef: async (graph) => download("graph.pb", await this.#runner.graphDef(graph)),
    };
  }

  #projectOf(source: string): Project {
    return projectOf({ source, tf: this.tf, backend: this.backend });
  }

  #takeSettings({ tf, backend, example }: Project): void {
    Object.assign(this, { tf, backend });
    this.#example = example;
  }

  #results(): HTMLElement | null | undefined {
    return this.shadowRoot?.querySelector<HTMLElement>(".results");
  }

  #mark(): void {
    const { report } = this;
    if (report) this.#workspace.mark(report);
  }

  #appliedNow(): Applied | undefined {
    return this.#applied.findLast(({ after }) => haveSameFiles(after, this.#workspace.sources));
  }

  #apply(fix: Fix): void {
    const { sources: before } = this.#workspace;
    const { reported: run } = this.#runner;
    const turns = run?.report?.findings.find(({ fixes }) => fixes.includes(fix))?.turns ?? 0;
    this.#workspace.apply(fix.edits);
    this.#applied.push({ fix, turns, before, after: this.#workspace.sources, run });
    this.#runAgain();
    this.#fire("fix", fix);
  }

  #undo(): void {
    const applied = this.#appliedNow();
    if (!applied) return;
    this.#workspace.undoTo(applied.before);
    this.run();
  }

  #runSoon(): void {
    clearTimeout(this.#pause);
    if (this.autorun) this.#pause = setTimeout(() => this.run(), PAUSE_MS);
    this.requestUpdate();
  }

  #edited(): void {
    this.#runSoon();
    this.#fire("edit");
  }

  /** The button that asked for this is about to go, so the focus moves to what replaces it. */
  #runAgain(): void {
    this.run();
    this.#results()?.focus({ preventScroll: true });
    this.#results()?.scrollTo(0, 0);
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
