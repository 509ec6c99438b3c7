// A picture as an SVG file that stands alone, drawn without a DOM. Its styles are attributes,
// which every viewer and converter understands.
import { openedWith, ROOT } from "./boxes.ts";
import { curve } from "./curve.ts";
import { layOut, type Placed } from "./layout.ts";
import type { Box } from "./picture.ts";

/** Nothing in a file can be clicked open, so it opens as many boxes as stay easy to read. */
const MOST_BOXES = 120;

const INK = "#1b2130";
const MUTED = "#5a6375";
const PLAIN = { fill: "#ffffff", stroke: "#a9b0be" };
const COLOURS: Partial<Record<Box["kind"], typeof PLAIN>> = {
  loop: { fill: "#fff3ea", stroke: "#b4440a" },
  while: { fill: "#e6f7ee", stroke: "#0c7048" },
};

function escaped(text: string): string {
  // XML has no way to spell most control characters.
  return text
    .replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD")
    .replace(/[<>&"]/g, (c) => `&#${c.charCodeAt(0)};`);
}

/** The paths of the boxes to open: level by level, for as long as they fit. */
function boxesToOpen(picture: Box): Set<string> {
  const open = new Set(openedWith(picture, ROOT));
  const waiting: [Box, string][] = [[picture, ROOT]];
  for (const [box, path] of waiting) {
    if (!open.has(path) && waiting.length + box.children.length > MOST_BOXES) continue;
    open.add(path);
    for (const [i, child] of box.children.entries()) waiting.push([child, `${path}.${i}`]);
  }
  return open;
}

function drawContents(box: Box, { edges, children }: Placed): string[] {
  return [
    ...edges.map(
      ({ points }) =>
        `<path d="${curve(points)}" fill="none" stroke="${MUTED}" marker-end="url(#arrow)"/>`,
    ),
    ...children.flatMap((placed, i) => (box.children[i] ? drawBox(box.children[i], placed) : [])),
  ];
}

function drawBox(box: Box, placed: Placed): string[] {
  const { x, y, width, height } = placed;
  const { fill, stroke } = COLOURS[box.kind] ?? PLAIN;
  const dashes = box.kind === "rest" ? ' stroke-dasharray="4 3"' : "";
  const title = `font-family="monospace" font-size="12" font-weight="600" fill="${INK}">${escaped(placed.title)}`;
  const subtitle = `font-size="11" fill="${MUTED}">${escaped(placed.subtitle)}`;
  const centred = `x="${width / 2}" text-anchor="middle"`;
  return [
    `<g transform="translate(${x} ${y})"><g${box.pruned ? ' opacity="0.45"' : ""}>`,
    `<rect width="${width}" height="${height}" rx="8" fill="${fill}" stroke="${stroke}"${dashes}/>`,
    placed.children.length > 0
      ? `<text x="12" y="19"><tspan ${title}</tspan><tspan dx="8" ${subtitle}</tspan></text>`
      : `<text ${centred} y="18" ${title}</text><text ${centred} y="33" ${subtitle}</text>`,
    "</g>",
    ...drawContents(box, placed),
    "</g>",
  ];
}

export function svgOf(picture: Box): string {
  const placed = layOut(picture, boxesToOpen(picture));
  const [width, height] = [Math.ceil(placed.width), Math.ceil(placed.height)];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" role="img">`,
    `<title>${escaped(`${placed.title}, ${placed.subtitle}`)}</title>`,
    `<marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 .5v7L8 4z" fill="${MUTED}"/></marker>`,
    '<rect width="100%" height="100%" fill="#f5f6f9"/>',
    ...drawContents(picture, placed),
    "</svg>\n",
  ].join("\n");
}
