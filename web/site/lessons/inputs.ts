// A lesson's inputs: lines such as `turns = 1000` at the top of its program, which a check replaces.

/** The least and the most that a check may give each input. */
export type Ranges = Record<string, [number, number]>;
/** A Python literal for each input. */
export type Inputs = Record<string, string>;

const lineOf = (name: string): RegExp =>
  new RegExp(`^${name} *= *(-?[\\d._]+(?:e[-+]?\\d+)?)(?= *(?:#.*)?$)`, "m");

/** The number that a program gives an input, as it is written. */
export const literalOf = (source: string, name: string): string | undefined =>
  source.match(lineOf(name))?.[1];

/** `before` is a statement to run ahead of each. Every line keeps its number. */
export function withInputs(source: string, inputs: Inputs, before = ""): string {
  return Object.entries(inputs).reduce(
    (text, [name, value]) => text.replace(lineOf(name), `${before}${name} = ${value}`),
    source,
  );
}

/** Values of the types that `start` has. `draw` says where in its range each lies, from 0 up to 1. */
export function drawInputs(start: string, ranges: Ranges, draw: () => number): Inputs {
  const pick = (name: string, least: number, most: number) =>
    literalOf(start, name)?.includes(".")
      ? (least + draw() * (most - least)).toPrecision(5)
      : String(Math.floor(least + draw() * (most + 1 - least)));
  return Object.fromEntries(
    Object.entries(ranges).map(([name, range]) => [name, pick(name, ...range)]),
  );
}
