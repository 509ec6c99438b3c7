// The lines, in any of a project's files, that made a box.
import type { Box } from "../../engine/picture.ts";
import type { Place } from "../../engine/report.ts";

/** `entry` is the path of the file that was run. */
export function placesOf({ lines, moduleLines = [] }: Box, entry: string): Place[] {
  return [
    ...lines.map((line) => ({ file: entry, line })),
    ...moduleLines
      .filter(({ path }) => path !== "<example>")
      .map(({ path, line }) => ({ file: path, line })),
  ];
}
