// The pane around the graph view: which graph, at which turn, and its downloads.
// It fires `moment` with the graph and its size at the turn on show, or with null for the end.
import {
  html,
  LitElement,
  nothing,
  type PropertyValues,
  type TemplateResult,
  unsafeCSS,
} from "lit";
import type { Picture } from "../../engine/picture.ts";
import type { Place } from "../../engine/report.ts";
import { formatCount, plural } from "../../engine/units.ts";
import { download } from "../download.ts";
import "./graph-view.ts";
import type { GraphView } from "./graph-view.ts";
import styles from "./graphs.css?inline";

function largest(pictures: Picture[]): Picture | undefined {
  return pictures.toSorted((a, b) => b.end - a.end)[0];
}

export class Graphs extends LitElement {
  static override styles = unsafeCSS(styles);
  static override properties = {
    pictures: { attribute: false },
    file: { attribute: false },
    line: { attribute: false },
    chosen: { state: true },
    moment: { state: true },
    problem: { state: true },
  };

  declare pictures: Picture[];
  declare file: string;
  declare line: Place | undefined;
  declare arrange: GraphView["arrange"];
  declare downloadGraphDef: ((graph: number) => Promise<void>) | undefined;

  declare private chosen: Picture | undefined;
  /** An index into the picture's growth. Past the last, the graph is whole. */
  declare private moment: number;
  declare private problem: string;

  override willUpdate(changed: PropertyValues): void {
    if (changed.has("pictures")) this.#choose(largest(this.pictures));
  }

  override render(): TemplateResult | typeof nothing {
    const { chosen: picture } = this;
    if (!picture) return nothing;
    return html`<graphloop-graph
        .picture=${picture}
        .file=${this.file}
        .line=${this.line}
        .made=${picture.growth?.[this.moment]?.nodes ?? picture.end}
        .arrange=${this.arrange}
      >
        <h2 slot="before">Graph</h2>
        ${this.pictures.length > 1 ? this.#chooser() : nothing}
        <span class="saves" slot="after">
          <button class="quiet" aria-label="Download GraphDef" ?hidden=${!this.downloadGraphDef} @click=${() => this.#saveGraphDef(picture)}>↓ GraphDef</button>
          <button class="quiet" aria-label="Download SVG" @click=${this.#saveSvg}>↓ SVG</button>
          <button class="quiet" aria-label="Full screen" title="Full screen" ?hidden=${!document.fullscreenEnabled} @click=${this.#toggleFullScreen}>
            <svg viewBox="0 0 12 12" aria-hidden="true"><path d="M1 4V1h3M8 1h3v3M11 8v3H8M4 11H1V8" /></svg>
          </button>
        </span>
      </graphloop-graph>
      ${this.problem ? html`<p role="alert">${this.problem}</p>` : nothing}
      ${picture.growth ? this.#slider(picture.growth, picture.end) : nothing}`;
  }

  #choose(picture: Picture | undefined): void {
    this.chosen = picture;
    this.moment = picture?.growth?.length ?? 0;
    this.problem = "";
  }

  #chooser(): TemplateResult {
    const choose = ({ target }: Event) => {
      this.#choose(this.pictures[(target as HTMLSelectElement).selectedIndex]);
      this.dispatchEvent(new CustomEvent("moment"));
    };
    return html`<select slot="before" aria-label="Which graph" @change=${choose}>
      ${this.pictures.map(
        (p) =>
          html`<option .selected=${p === this.chosen}>${p.graph + 1}. ${p.label}, ${plural(p.end, "node")}</option>`,
      )}
    </select>`;
  }

  #slider(growth: NonNullable<Picture["growth"]>, nodes: number): TemplateResult {
    const at = growth[this.moment];
    const when = at
      ? at.turn
        ? `After turn ${formatCount(at.turn)}`
        : "Before the loop"
      : "At the end";
    const text = `${when}: ${plural(at?.nodes ?? nodes, "node")}`;
    const move = ({ target }: Event) => {
      this.moment = (target as HTMLInputElement).valueAsNumber;
      const at = growth[this.moment];
      this.dispatchEvent(
        new CustomEvent("moment", { detail: at && { ...at, picture: this.chosen } }),
      );
    };
    return html`<label>
      Turn
      <input type="range" max=${growth.length} .value=${String(this.moment)} aria-valuetext=${text} @input=${move} />
      <output aria-hidden="true">${text}</output>
    </label>`;
  }

  #toggleFullScreen(): void {
    if (this.matches(":fullscreen")) document.exitFullscreen();
    else this.requestFullscreen();
  }

  #saveSvg(): void {
    const drawing = this.renderRoot.querySelector<GraphView>("graphloop-graph")?.toSvg();
    if (drawing) download("graph.svg", drawing);
  }

  async #saveGraphDef({ graph }: Picture): Promise<void> {
    this.problem = "";
    await this.downloadGraphDef?.(graph).catch(({ message }: Error) => {
      this.problem = `There is no GraphDef to download: ${message}`;
    });
  }
}

customElements.define("graphloop-graphs", Graphs);

declare global {
  interface HTMLElementTagNameMap {
    "graphloop-graphs": Graphs;
  }
}
