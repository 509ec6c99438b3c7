// Places the boxes of a picture. Each open box is laid out on its own and then stands as one
// rectangle in its parent, so the cost follows what is on show.
import dagre from "@dagrejs/dagre";
import { ROOT } from "./boxes.ts";
import type { Box } from "./picture.ts";
import { formatCount, plural } from "./units.ts";

export interface Point {
  x: number;
  y: number;
}

/** Positions are from the parent's top left corner. */
export interface Placed extends Point {
  /** The indices of the children that lead to the box, as in "0.3.1". */
  path: string;
  width: number;
  height: number;
  title: string;
  subtitle: string;
  /** Empty while the box is closed. */
  children: Placed[];
  /** `born` is the later of the two boxes' first nodes. */
  edges: { points: Point[]; born: number }[];
}

type Edges = NonNullable<Box["edges"]>;

const PADDING = 12;
const HEADER = 30;
const LONGEST_TITLE = 28;

function captionsOf(box: Box): { title: string; subtitle: string } {
  const nodes = plural(box.end - box.first, "node");
  const label =
    box.label.length > LONGEST_TITLE ? `…${box.label.slice(1 - LONGEST_TITLE)}` : box.label;
  if (box.kind === "loop")
    return { title: `× ${formatCount(box.repeats ?? 0)}`, subtitle: `${label}, ${nodes}` };
  if (box.kind !== "rest") return { title: label, subtitle: box.node?.op ?? nodes };
  return { title: box.repeats ? `${formatCount(box.repeats)} more turns` : "⋯", subtitle: nodes };
}

/** The edges that join two different children, as the children's indices. */
function edgesAmong({ children }: Box, edges: Edges): [number, number][] {
  const childOf = (node: number) =>
    children.findIndex(({ first, end }) => first <= node && node < end);
  const joined = new Map<string, [number, number]>();
  for (const edge of edges) {
    const [from, to] = [childOf(edge[0]), childOf(edge[1])];
    if (from >= 0 && to >= 0 && from !== to) joined.set(`${from} ${to}`, [from, to]);
  }
  return [...joined.values()];
}

function place(box: Box, path: string, open: ReadonlySet<string>, graphEdges: Edges): Placed {
  const { title, subtitle } = captionsOf(box);
  const placed: Placed = {
    path,
    title,
    subtitle,
    x: 0,
    y: 0,
    width: 0,
    height: 42,
    children: [],
    edges: [],
  };
  const [titleWidth, subtitleWidth] = [
    title.length * (box.kind === "loop" ? 9.5 : 7.4),
    subtitle.length * 6.2,
  ];
  placed.width = Math.max(titleWidth, subtitleWidth, 40) + 2 * PADDING;
  if (box.children.length === 0 || !open.has(path)) return placed;

  const inside = ([from, to]: Edges[number]) =>
    Math.min(from, to) >= box.first && Math.max(from, to) < box.end;
  const edges = box.node ? [] : (box.edges ?? graphEdges.filter(inside));
  placed.children = box.children.map((child, i) => place(child, `${path}.${i}`, open, edges));

  const graph = new dagre.graphlib.Graph().setGraph({ nodesep: 16, edgesep: 8, ranksep: 26 });
  for (const [i, { width, height }] of placed.children.entries())
    graph.setNode(`${i}`, { width, height });
  const joined = edgesAmong(box, edges);
  for (const [from, to] of joined) graph.setEdge(`${from}`, `${to}`, {});
  // Turns read downwards in order, even where nothing passes from one to the next.
  for (let i = 1; box.kind === "loop" && i < box.children.length; i++)
    graph.setEdge(`${i - 1}`, `${i}`, {});
  dagre.layout(graph);

  const { width = 0, height = 0 } = graph.graph();
  placed.width = Math.max(width, titleWidth + subtitleWidth + PADDING) + 2 * PADDING;
  placed.height = height + HEADER + PADDING;
  const within = ({ x, y }: Point): Point => ({ x: x + (placed.width - width) / 2, y: y + HEADER });
  for (const [i, child] of placed.children.entries()) {
    const { x, y } = graph.node(`${i}`);
    Object.assign(child, within({ x: x - child.width / 2, y: y - child.height / 2 }));
  }
  placed.edges = joined.map(([from, to]) => ({
    points: graph.edge(`${from}`, `${to}`).points.map(within),
    born: box.children[Math.max(from, to)]?.first ?? 0,
  }));
  return placed;
}

/** `open` holds the paths of the open boxes. */
export function layOut(picture: Box, open: ReadonlySet<string>): Placed {
  return place(picture, ROOT, open, []);
}
