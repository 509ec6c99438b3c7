// Finding boxes in a picture, by their paths and their names.
import type { Box } from "./picture.ts";

export const ROOT = "0";

export function boxAt(picture: Box, path: string): Box | undefined {
  return path
    .split(".")
    .slice(1)
    .reduce<Box | undefined>((box, index) => box?.children[Number(index)], picture);
}

function* everyBox(box: Box, path: string): Generator<[string, Box]> {
  yield [path, box];
  for (const [i, child] of box.children.entries()) yield* everyBox(child, `${path}.${i}`);
}

/** The paths of the boxes whose name or op holds the query, whatever its case. */
export function search(picture: Box, query: string): string[] {
  const wanted = query.trim().toLowerCase();
  return [...everyBox(picture, ROOT)]
    .filter(
      ([path, { label, node }]) =>
        path !== ROOT &&
        wanted &&
        `${node?.name ?? label} ${node?.op ?? ""}`.toLowerCase().includes(wanted),
    )
    .map(([path]) => path);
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
