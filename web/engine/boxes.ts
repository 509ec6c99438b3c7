// Finding boxes in a picture, by their paths and their names.
import type { Box } from "./picture.ts";

export const ROOT = "0";

export function boxAt(picture: Box, path: string): Box | undefined {
  return path
    .split(".")
    .slice(1)
    .reduce<Box | undefined>((box, index) => box?.children[Number(index)], picture);
}

/** In the order that their nodes were made. `enters` says which boxes to look inside. */
function* everyBox(
  box: Box,
  path: string,
  enters: (box: Box) => boolean = () => true,
): Generator<[string, Box]> {
  yield [path, box];
  if (!enters(box)) return;
  for (const [i, child] of box.children.entries()) yield* everyBox(child, `${path}.${i}`, enters);
}

/** "mul_7" is the stem "mul" and the counter 7, and "mul" has the counter 0. */
function stemAndCounter(part = ""): [string, number] {
  const [, stem = part, counter = 0] = part.match(/^(.*)_(\d+)$/) ?? [];
  return [stem, Number(counter)];
}

/** Below 0 if `name` was made before `wanted`, above 0 if after, and NaN if the two do not tell. */
function orderOf(name: string, wanted: string, scopesToSkip: number): number {
  const [ours, theirs] = [name.split("/").slice(scopesToSkip), wanted.split("/")];
  const at = theirs.findIndex((part, i) => part !== ours[i]);
  if (at < 0) return 0;
  const [[stem, counter], [wantedStem, wantedCounter]] = [
    stemAndCounter(ours[at]),
    stemAndCounter(theirs[at]),
  ];
  return stem === wantedStem ? counter - wantedCounter : Number.NaN;
}

/**
 * The picture has no names for the nodes that it leaves out. But counters only rise, so "mul_7" is
 * in what is left out between the nearest "mul" below it and the nearest above.
 */
function foldsAround(graph: Box, path: string, wanted: string, scopes = 0): string[] {
  let folds: string[] = [];
  for (const [at, { kind, node }] of everyBox(graph, path, (box) => !box.node)) {
    if (kind === "rest") folds.push(at);
    const order = node ? orderOf(node.name.toLowerCase(), wanted, scopes) : Number.NaN;
    if (order > 0) return folds;
    if (order === 0) return [];
    if (order < 0) folds = [];
  }
  // The nodes of a loop's body share its scope, which nobody types.
  return scopes === 0 && path !== ROOT ? foldsAround(graph, path, wanted, 1) : [];
}

/**
 * The paths of the folds that hide a node with the query for its name, and then of the boxes whose
 * name or op holds the query. Case does not count.
 */
export function search(picture: Box, query: string): string[] {
  const wanted = query.trim().toLowerCase();
  if (!wanted) return [];
  const boxes = [...everyBox(picture, ROOT)];
  const holds = ({ label, node }: Box) =>
    `${node?.name ?? label} ${node?.op ?? ""}`.toLowerCase().includes(wanted);
  return [
    ...boxes.flatMap(([path, box]) => (box.kind === "graph" ? foldsAround(box, path, wanted) : [])),
    ...boxes.flatMap(([path, box]) => (path !== ROOT && holds(box) ? path : [])),
  ];
}

export function ancestorsOf(path: string): string[] {
  return Array.from(path.matchAll(/\./g), ({ index }) => path.slice(0, index));
}

/** What opens with a box: its turns and bodies, which would say nothing closed, and an only child. */
export function openedWith(box: Box, path: string): string[] {
  const follows = ({ kind }: Box) =>
    kind === "turn" ||
    kind === "graph" ||
    (box.children.length === 1 && path === ROOT && kind !== "loop");
  return [
    path,
    ...box.children.flatMap((child, i) =>
      follows(child) ? openedWith(child, `${path}.${i}`) : [],
    ),
  ];
}
