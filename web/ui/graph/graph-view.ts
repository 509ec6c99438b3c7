// The picture of one graph: boxes that open, with pan, zoom, search and a node's details.
// It fires `point` with the places that made the box under the pointer, and `reveal` with one
// that the user asks to see.
import {
  html,
  LitElement,
  nothing,
  type PropertyValues,
  type TemplateResult,
  unsafeCSS,
} from "lit";
import { guard } from "lit/directives/guard.js";
import { ancestorsOf, boxAt, openedWith, ROOT, search } from "../../engine/boxes.ts";
import type { Placed } from "../../engine/layout.ts";
import type { Box } from "../../engine/picture.ts";
import type { Place } from "../../engine/report.ts";
import { formatBytes, formatCount, plural } from "../../engine/units.ts";
import { drawContents, standalone } from "./drawing.ts";
import styles from "./graph-view.css?inline";
import { placesOf } from "./lines.ts";
import { Viewport } from "./viewport.ts";

/** Below this scale the labels cannot be read. */
const LEAST_SCALE = 0.7;

function lineLink(place: Place, index: number): TemplateResult {
  const { file, line } = place;
  const reveal = ({ target }: Event) =>
    target?.dispatchEvent(
      new CustomEvent("reveal", { bubbles: true, composed: true, detail: place }),
    );
  return html`${index ? ", " : ""}<button class="link" aria-label="Go to line ${line} of ${file}" @click=${reveal}>${line}</button>`;
}

function details(box: Box, entry: string): TemplateResult {
  const { node, pruned } = box;
  const places = placesOf(box, entry);
  const linesIn = (file: string): [string, unknown] => {
    const own = places.filter((place) => place.file === file);
    return [
      own.length === 1 ? "Line" : "Lines",
      html`${own.slice(0, 12).map(lineLink)} of ${file}`,
    ];
  };
  const rows: [string, unknown][] = [
    [node ? node.op : plural(box.end - box.first, "node"), node?.name ?? box.label],
    ["Gives", node?.outputs.join(", ")],
    ["Takes", node?.inputs.join(", ")],
    ...Array.from(new Set(places.map(({ file }) => file)), linesIn),
    ["GraphDef", formatBytes(box.bytes)],
    ["Pruned", pruned ? "no run needed it" : undefined],
  ];
  return html`<dl aria-live="polite" tabindex="0">
    ${rows.map(([name, value], i) => (value || i === 0 ? html`<div><dt>${name}</dt><dd>${value}</dd></div>` : nothing))}
  </dl>`;
}

export class GraphView extends LitElement {
  static override styles = unsafeCSS(styles);
  static override properties = {
    picture: { attribute: false },
    file: { attribute: false },
    line: { attribute: false },
    made: { attribute: false },
    arrange: { attribute: false },
  };

  declare picture: Box;
  /** The file that was run. */
  declare file: string;
  /** The source line whose boxes are lit. */
  declare line: Place | undefined;
  /** How many nodes to show as made. */
  declare made: number;
  declare arrange: (picture: Box, open: Set<string>) => Promise<Placed>;

  readonly #viewport = new Viewport(() => this.requestUpdate());
  readonly #resizes = new ResizeObserver(() => this.#fit(LEAST_SCALE));
  #open = new Set<string>();
  /** A layout, with the picture that it is of: a new picture shows only once it is laid out. */
  #shown: { picture: Box; placed: Placed } | undefined;
  #selected: string | undefined;
  #matches: string[] | undefined;

  /** The drawing as an SVG file. */
  toSvg(): string | undefined {
    const drawing = this.renderRoot.querySelector("svg");
    return drawing && this.#shown ? standalone(drawing, this.#shown.placed) : undefined;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes.disconnect();
  }

  override firstUpdated(): void {
    this.#viewport.attach(this.#frame);
  }

  override updated(changed: PropertyValues): void {
    if (!changed.has("picture")) return;
    this.#open = new Set(openedWith(this.picture, ROOT));
    this.#selected = undefined;
    this.#matches = undefined;
    this.#layOut().then(() => this.#fit(LEAST_SCALE));
  }

  override render(): TemplateResult {
    const shown = this.#shown;
    const { line, made } = this;
    const look = {
      made,
      selected: this.#selected,
      isLit: (box: Box) =>
        line !== undefined &&
        placesOf(box, this.file).some((at) => at.file === line.file && at.line === line.line),
    };
    const selected = shown && this.#selected ? boxAt(shown.picture, this.#selected) : undefined;
    const zoom = (factor: number) => () =>
      this.#viewport.zoom(factor, {
        x: this.#frame.clientWidth / 2,
        y: this.#frame.clientHeight / 2,
      });
    return html`
      <form @submit=${this.#findNext}>
        <slot name="before"></slot>
        <input type="search" aria-label="Find a node" placeholder="Find a node" @input=${this.#forgetMatches} />
        <slot name="after"></slot>
      </form>
      <div class="frame" @click=${this.#press} @keydown=${this.#press} @focusin=${this.#followFocus}
           @pointerover=${this.#point} @pointerleave=${this.#point}>
        <svg role="group" aria-label="The graph. Enter opens a box, and the arrow keys move the view.">
          <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0 .5v7L8 4z" />
          </marker>
          <g class="world" transform=${this.#viewport.transform}>
            ${guard([shown, line, made, selected], () => shown && drawContents(shown.picture, shown.placed, look))}
          </g>
        </svg>
      </div>
      <output>${this.#matchText()}</output>
      <div class="zoom">
        <button aria-label="Zoom in" @click=${zoom(1.25)}>+</button>
        <button aria-label="Zoom out" @click=${zoom(0.8)}>−</button>
        <button @click=${() => this.#fit()}>Fit</button>
      </div>
      ${selected && (selected.node || !this.#isOpen(this.#selected, selected)) ? details(selected, this.file) : nothing}
    `;
  }

  get #frame(): HTMLElement {
    return this.renderRoot.querySelector(".frame") as HTMLElement;
  }

  #elementAt(path: string): SVGElement | null {
    return this.renderRoot.querySelector(`[data-path="${path}"]`);
  }

  #boxUnder({ target }: Event): [string, Box] | [] {
    const path = (target as Element).closest<SVGElement>("[data-path]")?.dataset.path;
    const box = path && this.#shown && boxAt(this.#shown.picture, path);
    return box ? [path, box] : [];
  }

  #isOpen(path: string | undefined, box: Box | undefined): boolean {
    return this.#open.has(path ?? "") && Boolean(box?.children.length);
  }

  #fit(least = 0): void {
    if (this.#shown)
      this.#viewport.fit(this.#frame.getBoundingClientRect(), this.#shown.placed, least);
  }

  async #layOut(): Promise<void> {
    const { picture } = this;
    // It fails only when the engine is restarted, and the run after that brings a new picture.
    const placed = await this.arrange(picture, this.#open).catch(() => undefined);
    if (!placed || picture !== this.picture) return;
    this.#shown = { picture, placed };
    this.requestUpdate();
    await this.updateComplete;
  }

  /** Moves the view as little as will bring a box into it, its top left corner first. */
  #bringIntoView(path: string): void {
    const box = this.#elementAt(path)?.getBoundingClientRect();
    if (!box) return;
    const frame = this.#frame.getBoundingClientRect();
    const shift = (start: number, end: number) => Math.max(start + 8, Math.min(0, end - 8));
    this.#viewport.move(
      shift(frame.left - box.left, frame.right - box.right),
      shift(frame.top - box.top, frame.bottom - box.bottom),
    );
  }

  async #press(event: MouseEvent | KeyboardEvent): Promise<void> {
    if ("key" in event ? !["Enter", " "].includes(event.key) : this.#viewport.wasDragged) return;
    event.preventDefault();
    const [path, box] = this.#boxUnder(event);
    this.#selected = path;
    this.requestUpdate();
    if (!path || !box?.children.length) return;
    if (!this.#open.delete(path))
      for (const opened of openedWith(box, path)) this.#open.add(opened);
    await this.#layOut();
    this.#fit(LEAST_SCALE);
    await this.updateComplete;
    this.#bringIntoView(path);
  }

  #followFocus(event: FocusEvent): void {
    const [path] = this.#boxUnder(event);
    if (path && (event.target as Element).matches(":focus-visible")) this.#bringIntoView(path);
    this.#point(event);
  }

  #point(event: Event): void {
    const [path, box] = this.#boxUnder(event);
    const lines = box && !this.#isOpen(path, box) ? placesOf(box, this.file) : [];
    this.dispatchEvent(new CustomEvent("point", { bubbles: true, composed: true, detail: lines }));
  }

  #forgetMatches(): void {
    this.#matches = undefined;
    this.requestUpdate();
  }

  #matchText(): string {
    if (!this.#matches) return "";
    if (this.#matches.length === 0) return "Not among the boxes";
    const selected = this.#selected ?? "";
    const place = `${this.#matches.indexOf(selected) + 1} of ${formatCount(this.#matches.length)}`;
    const isFold =
      this.#matches.includes(selected) && boxAt(this.picture, selected)?.kind === "rest";
    return isFold ? `${place}, folded` : place;
  }

  async #findNext(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const next = this.#matches ? this.#matches.indexOf(this.#selected ?? "") + 1 : 0;
    this.#matches ??= search(this.picture, this.renderRoot.querySelector("input")?.value ?? "");
    const path = this.#matches[next % this.#matches.length];
    this.#selected = path;
    for (const ancestor of ancestorsOf(path ?? "")) this.#open.add(ancestor);
    await this.#layOut();
    const found = path && this.#elementAt(path)?.getBoundingClientRect();
    if (!found) return;
    const { x, y, width, height } = this.#frame.getBoundingClientRect();
    // A little above the middle, to keep clear of the details.
    this.#viewport.move(x + (width - found.width) / 2 - found.x, y + height / 3 - found.y);
  }
}

customElements.define("graphloop-graph", GraphView);
