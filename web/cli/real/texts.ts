// Whether two versions of a job wrote the same text, up to rounding and to what varies by itself.
import { stripVTControlCharacters } from "node:util";
import { type Comparison, isNear, TOLERANCE } from "./results.ts";

const NUMBER = /-?\d+\.?\d*(?:e[-+]?\d+)?/g;
const SYMBOLIC_NAME = /(Tensor\(|<tf\.Tensor |<tf\.Operation )("[^"]*"|'[^']*')/g;
const ADDRESS = /\b0x[0-9a-f]{6,}/g;
/** Keras draws one as often as the time allows. */
const PROGRESS_BAR = /\d+\/(\d+|Unknown)\b.*(━|\[[=>.]+\]|\d[mun]?s\/(step|epoch|sample))/;
const FEWEST_ROUNDED_DIGITS = 3;
const SHOWN = 80;

interface Line {
  text: string;
  /** The text without its spaces, and with # for each number. */
  form: string;
  numbers: string[];
}

function linesOf(text: string): Line[] {
  return stripVTControlCharacters(text)
    .split(/[\r\n]+/)
    .filter((line) => line.trim() && !PROGRESS_BAR.test(line))
    .map((line) => {
      const plain = line.replace(SYMBOLIC_NAME, "$1").replace(ADDRESS, "");
      const form = plain.replace(NUMBER, "#").replace(/\s/g, "");
      return { text: line, form, numbers: plain.match(NUMBER) ?? [] };
    });
}

const isFloat = (number: string): boolean => /[.e]/.test(number);

/** What the last digit of a float is worth, if it has enough digits for that to be rounding. */
function lastDigit(number: string): number {
  const [digits = "", exponent = "0"] = number.split("e");
  if (digits.replace(/\D/g, "").replace(/^0+/, "").length < FEWEST_ROUNDED_DIGITS) return 0;
  return 10 ** (Number(exponent) - (digits.split(".")[1]?.length ?? 0));
}

function isSameNumber(a: string, b = ""): boolean {
  const slack = () => 1.01 * lastDigit(a.length > b.length ? a : b);
  return a === b || (isFloat(a) && isFloat(b) && isNear(+a, +b, TOLERANCE, slack()));
}

function areSame(before: Line[], after: Line[]): boolean {
  const formOf = (lines: Line[]) => lines.map(({ form }) => form).join("");
  const others = after.flatMap(({ numbers }) => numbers);
  return (
    formOf(before) === formOf(after) &&
    before.flatMap(({ numbers }) => numbers).every((one, i) => isSameNumber(one, others[i]))
  );
}

function byForm(lines: Line[]): Map<string, Line[]> {
  const groups = new Map<string, Line[]>();
  for (const line of lines) {
    if (!groups.has(line.form)) groups.set(line.form, []);
    groups.get(line.form)?.push(line);
  }
  return groups;
}

/**
 * Takes out of a text what two runs of the original disagree on: a number, from all lines of its
 * form; or those lines whole, if one run has more of them.
 */
function steadying(first: Line[], second: Line[], areWhole: boolean): (lines: Line[]) => Line[] {
  const [ours, theirs] = [byForm(first), byForm(second)];
  const unsteady = new Map<string, Set<number> | "all">();
  for (const form of new Set([...ours.keys(), ...theirs.keys()])) {
    const [lines = [], others = []] = [ours.get(form), theirs.get(form)];
    const columns = lines
      .slice(0, others.length)
      .flatMap(({ numbers }, row) =>
        numbers.flatMap((one, column) =>
          isSameNumber(one, others[row]?.numbers[column]) ? [] : column,
        ),
      );
    const isUneven = areWhole ? lines.length !== others.length : lines.length * others.length === 0;
    unsteady.set(form, isUneven ? "all" : new Set(columns));
  }
  return (lines) =>
    lines.flatMap((line) => {
      const left = unsteady.get(line.form);
      if (left === "all") return [];
      return { ...line, numbers: line.numbers.filter((_, column) => !left?.has(column)) };
    });
}

export interface Text {
  text: string;
  /** False if its job did not finish. */
  isWhole: boolean;
}

/** `twice` is what the original wrote in two runs. The count is of the lines. */
export function compareTexts(
  original: Text,
  fixed: Text,
  twice?: Text[],
): Comparison & { floats: number } {
  const read = ({ text, isWhole }: Text) =>
    linesOf(isWhole ? text : text.slice(0, text.lastIndexOf("\n") + 1));
  const [first = [], second = []] = twice?.map(read) ?? [];
  const steady = steadying(first, second, twice?.every(({ isWhole }) => isWhole) ?? true);
  const [all, others] = [steady(read(original)), steady(read(fixed))];
  const before = fixed.isWhole ? all : all.slice(0, others.length);
  const after = original.isWhole ? others : others.slice(0, all.length);
  const floats = before.flatMap(({ numbers }) => numbers.filter(isFloat)).length;
  // An array's lines may break elsewhere when its digits differ.
  if (areSame(before, after)) return { count: before.length, floats };
  const at = before.findIndex((line, i) => !areSame([line], after.slice(i, i + 1)));
  const [was, now] = [before, after].map((lines) => {
    const line = lines[at < 0 ? before.length : at];
    return line ? `"${line.text.slice(0, SHOWN)}"` : "nothing";
  });
  return { count: 0, floats: 0, difference: `it has ${now} in place of ${was}` };
}
