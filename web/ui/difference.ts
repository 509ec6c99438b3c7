// Where two texts differ.

/** The single edit that turns `old` into `text`, keeping their common prefix and suffix. */
export function difference(old: string, text: string): { from: number; to: number; text: string } {
  const shortest = Math.min(old.length, text.length);
  let from = 0;
  while (from < shortest && old[from] === text[from]) from++;
  let tail = 0;
  while (from + tail < shortest && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, text: text.slice(from, text.length - tail) };
}
