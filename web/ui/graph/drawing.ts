// Laid-out boxes as SVG. Text goes in as text, never as markup.
import { nothing, type SVGTemplateResult, svg } from "lit";
import { classMap } from "lit/directives/class-map.js";
import { curve } from "../../engine/curve.ts";
import type { Placed } from "../../engine/layout.ts";
import type { Box } from "../../engine/picture.ts";

export interface Look {
  /** Nodes from this number on have not been made yet, at the turn on show. */
  made: number;
  isLit(box: Box): boolean;
  selected: string | undefined;
}

export function drawContents(box: Box, placed: Placed, look: Look): SVGTemplateResult {
  // The graphs of a node's functions have numbers of their own, and are made all at once.
  const inner = box.node ? { ...look, made: Number.POSITIVE_INFINITY } : look;
  return svg`
    ${placed.edges.map(
      ({ points, born }) =>
        svg`<path class="edge ${born < look.made ? "" : "unmade"}" d=${curve(points)} />`,
    )}
    ${placed.children.map((child, i) => {
      const childBox = box.children[i];
      return childBox ? drawBox(childBox, child, inner) : nothing;
    })}
  `;
}

function drawBox(box: Box, placed: Placed, look: Look): SVGTemplateResult {
  const { x, y, width, height, title, subtitle, path } = placed;
  const isOpen = placed.children.length > 0;
  const canOpen = box.children.length > 0;
  const classes = classMap({
    box: true,
    [box.kind]: true,
    open: isOpen,
    folded: canOpen,
    pruned: box.pruned === true,
    unmade: box.first >= look.made,
    lit: !isOpen && look.isLit(box),
    selected: path === look.selected,
  });
  const captions = isOpen
    ? svg`<text x="12" y="19"><tspan class="title">${title}</tspan> <tspan class="subtitle" dx="4">${subtitle}</tspan></text>`
    : svg`<text class="title" x=${width / 2} y="18">${title}</text>
          <text class="subtitle" x=${width / 2} y="33">${subtitle}</text>`;
  return svg`<g transform="translate(${x} ${y})">
    <g class=${classes} data-path=${path} role="button" tabindex="0"
       aria-label="${title}, ${subtitle}" aria-expanded=${canOpen ? isOpen : nothing}>
      ${canOpen && !isOpen ? svg`<rect x="3" y="3" width=${width} height=${height} rx="8" />` : nothing}
      <rect width=${width} height=${height} rx="8" />
      ${captions}
    </g>
    ${isOpen ? drawContents(box, placed, look) : nothing}
  </g>`;
}

const STYLED = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "opacity",
  "font-family",
  "font-size",
  "font-weight",
  "text-anchor",
];

/** The drawing as a file that stands alone, with the page's present colours written in. */
export function standalone(drawing: SVGSVGElement, { width, height }: Placed): string {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll<SVGElement>("*");
  for (const [i, element] of drawing.querySelectorAll("*").entries()) {
    const style = getComputedStyle(element);
    const styled = copies[i]?.style;
    for (const name of STYLED) styled?.setProperty(name, style.getPropertyValue(name));
  }
  for (const edge of copy.querySelectorAll(".edge")) edge.setAttribute("marker-end", "url(#arrow)");
  copy.querySelector(".world")?.removeAttribute("transform");
  copy.setAttribute("viewBox", `0 0 ${width} ${height}`);
  copy.style.background = getComputedStyle(drawing).backgroundColor;
  return new XMLSerializer().serializeToString(copy).replace(/<!--.*?-->/g, "");
}
