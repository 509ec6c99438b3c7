// What an embed becomes once it is in view: a workbench with Reset and "Open in playground".
// It keeps nothing in the browser's storage.
import { html, LitElement, nothing, render, type TemplateResult, unsafeCSS } from "lit";
import { packLink } from "../ui/link.ts";
import { haveSameFiles, type Project, programOf, projectOf } from "../ui/project.ts";
import { Workbench } from "../ui/workbench.ts";
import { readAttributes } from "./attributes.ts";
import styles from "./embedded.css?inline";
import type { Markup } from "./markup.ts";

export class Embedded extends LitElement {
  static override styles = unsafeCSS(styles);

  readonly workbench = new Workbench();
  readonly #host: HTMLElement;
  readonly #markup: Markup;
  /** The playground that was published with this script. */
  readonly #home: URL;
  #problems: string[] = [];
  #link: string | undefined;
  #linksMade = 0;
  /** What the reader had before Reset, until they edit again. */
  #discarded: { project: Project; hidden: number } | undefined;

  constructor(host: HTMLElement, markup: Markup, home: URL) {
    super();
    this.#host = host;
    this.#markup = markup;
    this.#home = home;
    this.workbench.home = home.href;
    this.workbench.addEventListener("edit", () => {
      this.#discarded = undefined;
      this.#relink();
    });
    for (const type of ["run", "fix"]) {
      this.workbench.addEventListener(type, (event) => {
        const { detail } = event as CustomEvent;
        host.dispatchEvent(new CustomEvent(`graphloop-${type}`, { detail, bubbles: true }));
      });
    }
    // A page cannot see that the focus is in an editor here, and would take "/" for its search key.
    for (const type of ["keydown", "keypress", "keyup"])
      this.addEventListener(type, (event) => event.stopPropagation());
  }

  /** The program's text, without the set-up code. */
  get source(): string {
    return this.workbench.source.slice(this.workbench.hiddenLength);
  }

  /** Follows the host's attributes. */
  configure(): void {
    const { workbench } = this;
    const { scheme, problems, ...settings } = readAttributes(this.#host);
    const isOtherRun = settings.tf !== workbench.tf || settings.backend !== workbench.backend;
    const mustRun = settings.autorun && (isOtherRun || !workbench.autorun);
    Object.assign(workbench, settings);
    this.style.colorScheme = scheme;
    this.#problems = problems;
    this.#relink();
    if (mustRun && this.isConnected) workbench.run();
  }

  /** Shows the author's program. */
  start(): void {
    const { source, setup, modules, example, file } = this.#markup;
    const { tf, backend } = this.workbench;
    const project = projectOf({ source: setup + source, file, modules, example, tf, backend });
    this.workbench.open(project, { hidden: setup.length });
    this.#relink();
  }

  reset(): void {
    const { project, hiddenLength: hidden } = this.workbench;
    this.start();
    const fresh = this.workbench.project;
    if (!haveSameFiles(project, fresh) || project.example !== fresh.example)
      this.#discarded = { project, hidden };
    this.requestUpdate();
  }

  #undoReset(): void {
    if (!this.#discarded) return;
    const { project, hidden } = this.#discarded;
    const { tf, backend } = this.workbench;
    this.#discarded = undefined;
    this.workbench.open({ ...project, tf, backend }, { hidden });
    this.#relink();
    this.requestUpdate();
  }

  override render(): TemplateResult {
    const actions = html`
      <button slot="actions" class="quiet" ?hidden=${this.workbench.readOnly} @click=${() => (this.#discarded ? this.#undoReset() : this.reset())}>${this.#discarded ? "Undo reset" : "Reset"}</button>
      <a slot="actions" href=${this.#link ?? nothing} target="_blank" rel="noopener">Open in playground</a>
    `;
    render(actions, this.workbench);
    return html`
      ${this.#problems.length > 0 ? html`<p role="alert">${this.#problems.join(" ")}</p>` : nothing}
      ${this.workbench}
    `;
  }

  async #relink(): Promise<void> {
    const number = ++this.#linksMade;
    const fragment = await packLink(programOf(this.workbench.project));
    if (number !== this.#linksMade) return;
    this.#link = `${(this.#host.getAttribute("playground") ?? this.#home.href).split("#")[0]}#${fragment}`;
    this.requestUpdate();
  }
}

customElements.define("graphloop-embedded", Embedded);

async function fetchSource(src: string): Promise<string> {
  const response = await fetch(src).catch(() => undefined);
  if (response?.ok) return response.text();
  throw new Error(`${src} could not be fetched${response ? ` (${response.status})` : ""}.`);
}

export async function embed(
  host: HTMLElement,
  markup: Markup,
  loaderUrl: string,
): Promise<Embedded> {
  const src = host.getAttribute("src");
  if (src) markup.source = await fetchSource(src);
  const embedded = new Embedded(host, markup, new URL("index.html", loaderUrl));
  embedded.configure();
  embedded.start();
  return embedded;
}
