// Which tensors are alive at each step of the run that held the most.
import { html, LitElement, nothing, svg, type TemplateResult } from "lit";
import type { Lifetime, Report } from "../../engine/report.ts";
import { formatBytes, plural } from "../../engine/units.ts";

/** Live tensors are shown prominently from this many bytes. */
export const NOTABLE_PEAK = 2 ** 20;

/** Each tensor takes the lowest stretch of memory that is free for all of its life. */
function stacked(lifetimes: Lifetime[]): (Lifetime & { base: number })[] {
  const placed: (Lifetime & { base: number })[] = [];
  for (const tensor of lifetimes) {
    let base = 0;
    const living = placed.filter(({ made, freed }) => made <= tensor.freed && tensor.made <= freed);
    for (const other of living.toSorted((a, b) => a.base - b.base)) {
      if (other.base < base + tensor.bytes) base = Math.max(base, other.base + other.bytes);
    }
    placed.push({ ...tensor, base });
  }
  return placed;
}

function bars(lifetimes: Lifetime[], light: (lines: number[]) => void): TemplateResult {
  const tensors = stacked(lifetimes.filter(({ bytes }) => bytes > 0));
  const steps = Math.max(...tensors.map(({ made }) => made)) + 1;
  const top = Math.max(...tensors.map(({ base, bytes }) => base + bytes));
  const share = (part: number, whole: number) => `${(100 * part) / whole}%`;
  const bar = ({ node, line, bytes, made, freed, base }: (typeof tensors)[number]) =>
    svg`<rect x=${share(made, steps)} width=${share(Math.min(freed + 1, steps) - made, steps)}
              y=${share(top - base - bytes, top)} height=${share(bytes, top)}
              @pointerenter=${() => light(line ? [line] : [])}>
      <title>${node}: ${formatBytes(bytes)}</title>
    </rect>`;
  return html`
    <div class="plot">
      <div class="scale">${[top, top / 2, 0].map((bytes) => html`<span>${formatBytes(bytes)}</span>`)}</div>
      <svg role="img" aria-label="The lives of ${plural(tensors.length, "tensor")}" @pointerleave=${() => light([])}>
        ${tensors.map(bar)}
      </svg>
    </div>
    <p class="detail">
      The run that held the most, from its start. Each tensor is as tall as it is large, and reaches
      from the step that makes it to the last that reads it.
    </p>`;
}

/** It draws its bars only while it is open, since they are the most that any card has to draw. */
class Timeline extends LitElement {
  static override properties = { report: { attribute: false }, isOpen: { state: true } };

  declare report: Report;
  declare light: (lines: number[]) => void;
  /** Whether it is the only panel on show, and so starts open. */
  declare isAlone: boolean;
  declare private isOpen: boolean | undefined;

  /** It is one of the workbench's cards, and shares their styles. */
  override createRenderRoot(): HTMLElement {
    return this;
  }

  override render(): TemplateResult {
    const { timeline = [], memory } = this.report;
    const isNotable = memory.tensorPeakBytes >= NOTABLE_PEAK && timeline.length > 2;
    const isOpen = this.isOpen ?? (this.isAlone || isNotable);
    const toggle = ({ target }: Event) => {
      this.isOpen = (target as HTMLDetailsElement).open;
    };
    return html`<details class="card timeline" ?open=${isOpen} @toggle=${toggle}>
      <summary><b>Tensors alive</b> <span class="detail">${formatBytes(memory.tensorPeakBytes)} at the peak</span></summary>
      ${isOpen ? bars(timeline, this.light) : nothing}
    </details>`;
  }
}

customElements.define("graphloop-timeline", Timeline);
