// The path of an edge, for the page and for SVG files.
import type { Point } from "./layout.ts";

/** A smooth line from the first point to the last, drawn towards those between. */
export function curve([start, ...rest]: Point[]): string {
  const bends = rest.slice(0, -1).map((point, i) => {
    const next = rest[i + 1] ?? point;
    const end =
      i === rest.length - 2 ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
    return `Q${point.x} ${point.y} ${end.x} ${end.y}`;
  });
  return `M${start?.x} ${start?.y}${bends.join("") || `L${rest[0]?.x} ${rest[0]?.y}`}`;
}
