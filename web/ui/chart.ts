// A small live chart of a total against the loop's turns. Its colours come from CSS: `color` for
// what was measured, `caret-color` for the limit, and `outline-color` for the grid.
import { css, html, LitElement, type TemplateResult, unsafeCSS } from "lit";
import uPlot from "uplot";
import uPlotStyles from "uplot/dist/uPlot.min.css?inline";
import { formatBytes, formatCompact } from "../engine/units.ts";
import { afterPaint } from "./after-paint.ts";

/** Axis steps for bytes, so that ticks fall on "256 MB" and not on "238 MB". */
const POWERS_OF_TWO = Array.from({ length: 48 }, (_, power) => 2 ** power);
const WHOLE_STEPS = Array.from({ length: 12 }, (_, e) => [1, 2, 5].map((m) => m * 10 ** e)).flat();

type Series = (number | null)[];
/** The turns; what was measured; a dashed line, to forecast or to compare; and a limit. */
export type ChartData = [turns: number[], measured: Series, dashed: Series, limit: Series];

function highest([, ...series]: uPlot.AlignedData): number {
  return Math.max(...series.flatMap((values) => Array.from(values, (value) => value ?? 0)));
}

export class Chart extends LitElement {
  static override properties = { data: { attribute: false }, mark: { attribute: false }, unit: {} };
  static override styles = [
    unsafeCSS(uPlotStyles),
    css`
      :host { display: block; position: relative; }
      div.plot { position: absolute; inset: 0; color: var(--muted); transition: color 1ms; }
    `,
  ];

  declare data: ChartData;
  /** A turn to draw a line at. */
  declare mark: number | undefined;
  declare unit: "count" | "bytes";

  #plot: uPlot | undefined;
  readonly #resizes = new ResizeObserver(() => this.#plot?.setSize(this.#size()));
  /** uPlot reads sizes and colours, which would lay out the whole page if that had just changed. */
  readonly #drawSoon = afterPaint(() => this.#draw());

  override connectedCallback(): void {
    super.connectedCallback();
    this.#resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes.disconnect();
  }

  /** A canvas must be drawn again when the theme changes, and the transition says when it has. */
  override render(): TemplateResult {
    return html`<div class="plot" @transitionend=${() => this.#plot?.redraw(false, true)}></div>`;
  }

  override updated(): void {
    this.#drawSoon();
  }

  #draw(): void {
    if (!this.isConnected) return;
    const holder = this.renderRoot.querySelector("div");
    if (this.#plot) this.#plot.setData(this.data);
    else if (holder) this.#plot = new uPlot(this.#options(holder), this.data, holder);
  }

  #size(): { width: number; height: number } {
    return { width: this.clientWidth, height: this.clientHeight };
  }

  #drawMark(plot: uPlot, colour: string): void {
    if (this.mark === undefined) return;
    const { ctx, bbox } = plot;
    ctx.fillStyle = colour;
    ctx.fillRect(plot.valToPos(this.mark, "x", true), bbox.top, devicePixelRatio, bbox.height);
  }

  #options(holder: HTMLElement): uPlot.Options {
    const style = getComputedStyle(this);
    const isBytes = this.unit === "bytes";
    const axis: uPlot.Axis = {
      stroke: () => getComputedStyle(holder).color,
      // uPlot scales this to the screen, and reads only a whole number of pixels.
      font: `11px ${style.fontFamily}`,
      ticks: { show: false },
      grid: { stroke: () => style.outlineColor, width: 1 },
    };
    const line = { width: 2, points: { show: false } };
    const fill = () => style.color.replace("rgb(", "rgba(").replace(")", ", 0.12)");
    return {
      ...this.#size(),
      padding: [8, 18, 0, 0],
      pxAlign: false,
      hooks: { draw: [(plot) => this.#drawMark(plot, getComputedStyle(holder).color)] },
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: (_, __, most) => [0, most > 0 ? most : 1] },
        // uPlot's own highest value leaves out a step that is made at the last turn.
        y: { range: ({ data }) => [0, Math.max(highest(data) * 1.08, isBytes ? 1024 : 4)] },
      },
      axes: [
        {
          ...axis,
          size: 22,
          space: 36,
          grid: { show: false },
          incrs: WHOLE_STEPS,
          values: (_, turns) => turns.map(formatCompact),
        },
        {
          ...axis,
          size: 54,
          space: () => Math.max(16, this.clientHeight / 6),
          incrs: isBytes ? POWERS_OF_TWO : WHOLE_STEPS,
          values: (_, amounts) => amounts.map(isBytes ? formatBytes : formatCompact),
        },
      ],
      series: [
        {},
        { ...line, stroke: () => style.color, fill },
        { ...line, stroke: axis.stroke, width: 1.25, dash: [4, 4] },
        { ...line, stroke: () => style.caretColor, width: 1.25 },
      ],
    };
  }
}

customElements.define("graphloop-chart", Chart);
