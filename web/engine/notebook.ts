// A Jupyter notebook as one program: its code cells in order, each under a `# %%` line.
import { Cell, HIDDEN, linesOf } from "./cell.ts";
import type { FixReport, Location, Place, Report } from "./report.ts";

interface StoredCell<Source> {
  cell_type: string;
  source: Source;
}

const CELL_MARK = /^# %% cell \d+\n/m;
/** IPython has this function with no import. */
const DISPLAY = "display = print  # as in a notebook\n";

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
/** These two also match every other string, so that they find nothing inside one. */
const NOT_FINITE = new RegExp(`(NaN|Infinity)|${STRING}`, "g");
const SOURCE = new RegExp(
  String.raw`("source"\s*:\s*)(${STRING}|\[(?:\s*${STRING}\s*,?)*\s*\])|${STRING}`,
  "g",
);

/** Python writes NaN and Infinity, which JSON lacks. Their stand-ins move nothing in the text. */
function asStrictJson(text: string): string {
  return text.replace(NOT_FINITE, (found, word) => (word ? "0".padEnd(word.length) : found));
}

function allCells<Source>(json: string): StoredCell<Source>[] {
  let cells: unknown;
  try {
    cells = JSON.parse(json)?.cells;
  } catch (failure) {
    throw new Error(`it is not a notebook: ${(failure as Error).message}`);
  }
  if (Array.isArray(cells)) return cells;
  throw new Error("it has no list of cells. Open and save it in Jupyter to bring it to format 4.");
}

function codeCells<Source>(json: string): StoredCell<Source>[] {
  return allCells<Source>(json).filter((cell) => cell?.cell_type === "code");
}

/** The number of the cell that a line starts, if it is a `# %%` line. */
export function cellNumber(line: string): number | undefined {
  return CELL_MARK.test(`${line}\n`) ? Number(line.slice(line.lastIndexOf(" "))) : undefined;
}

/** The cell of a notebook's `source` that holds a line. */
export function cellAt(source: string, line: number): number | undefined {
  return source.split("\n", line).map(cellNumber).findLast(Boolean);
}

/** Where each code cell's source is written. Parsing tells those from other keys of that name. */
function sourceRanges(json: string): { from: number; to: number }[] {
  const located = json.replace(SOURCE, (found, key, _, at) =>
    key ? key + JSON.stringify({ from: at + key.length, to: at + found.length }) : found,
  );
  return codeCells<{ from: number; to: number }>(located).map(({ source }) => source);
}

/** Code as JSON in the style of `old`: one string, or a list of lines spaced as those were. */
function writtenLike(old: string, code: string): string {
  if (old.startsWith('"')) return JSON.stringify(code);
  const before = old.slice(1).match(/^\s*/)?.[0];
  const after = old.slice(old.slice(0, -1).trimEnd().length, -1);
  const lines = code.split(/(?<=\n)/).map((line) => before + JSON.stringify(line));
  return `[${lines.join()}${after}]`;
}

export type Region = Pick<Location, "line" | "column" | "endLine" | "endColumn">;

export class Notebook {
  readonly source: string;
  /** For each cell, where in `source` its `# %%` line starts, and where its code is. */
  readonly spans: { mark: number; from: number; to: number }[] = [];
  readonly #text: string;
  readonly #cells: Cell[];

  /** Throws an Error that says why, if the text is not a notebook. */
  constructor(text: string) {
    this.#text = text;
    this.#cells = codeCells(asStrictJson(text)).map(
      ({ source }) => new Cell([source].flat().join("")),
    );
    const displays = this.#cells.some(({ python }) => /(?<![\w.])display\(/.test(python));
    let source = displays ? DISPLAY : "";
    for (const [i, { python }] of this.#cells.entries()) {
      const mark = source.length;
      source += `# %% cell ${i + 1}\n${python}`;
      this.spans.push({ mark, from: source.length - python.length, to: source.length });
    }
    this.source = source;
  }

  /** Where the JSON string that holds a line of a cell is, in the notebook's own text. */
  regionOf(cell: number, cellLine: number): Region {
    const { from = 0, to = 0 } = sourceRanges(asStrictJson(this.#text))[cell - 1] ?? {};
    const lines = linesOf(this.#cells[cell - 1]?.code ?? "");
    let ahead = lines.slice(0, cellLine - 1).join("").length;
    const strings = [...this.#text.slice(from, to).matchAll(new RegExp(STRING, "g"))];
    const holder = strings.find(([string]) => {
      ahead -= JSON.parse(string).length;
      return ahead < 0;
    });
    const before = this.#text.slice(0, from + (holder?.index ?? 0)).split(/\r\n?|\n/);
    const [line, column] = [before.length, (before.at(-1)?.length ?? 0) + 1];
    return { line, column, endLine: line, endColumn: column + (holder?.[0].length ?? 1) };
  }

  /** An empty notebook with as many cells as `source` has. */
  static shapedLike(source: string): Notebook {
    const cell = {
      cell_type: "code",
      execution_count: null,
      metadata: {},
      outputs: [],
      source: "",
    };
    const length = Math.max(1, source.split(CELL_MARK).length - 1);
    const cells = Array.from({ length }, () => cell);
    return new Notebook(
      JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 4 }, null, 1),
    );
  }

  /** The Markdown above each code cell, and then what follows the last. */
  get prose(): string[] {
    const runs: string[][] = [[]];
    for (const cell of allCells(asStrictJson(this.#text))) {
      if (cell?.cell_type === "code") runs.push([]);
      else if (cell?.cell_type === "markdown") runs.at(-1)?.push([cell.source].flat().join(""));
    }
    return runs.map((run) => run.join("\n\n"));
  }

  /**
   * As `withSource`, for a source whose `# %%` lines a person may have edited. A cell whose line is
   * gone is left empty, and a line that is out of order stays in its cell as a comment.
   */
  withEdited(source: string): string {
    if (this.#cells.length === 0) return Notebook.shapedLike(source).withEdited(source);
    const cells = this.#cells.map(() => "");
    let at = 0;
    for (const line of linesOf(
      source.startsWith(DISPLAY) ? source.slice(DISPLAY.length) : source,
    )) {
      const number = cellNumber(line.replace(/\n$/, ""));
      if (number && number > at && number <= cells.length) at = number;
      else cells[Math.max(0, at - 1)] += number === undefined ? line : HIDDEN + line;
    }
    const marked = cells.map((code, i) => `# %% cell ${i + 1}\n${code.replace(/\n?$/, "\n")}`);
    return this.withSource(marked.join(""));
  }

  /**
   * The notebook's text with its cells taken from an edited `source`. All else stays as it was
   * written, since JavaScript would round its large integers and make 1 of 1.0.
   */
  withSource(source: string): string {
    const [preamble = "", ...edited] = source.split(CELL_MARK);
    if (edited.length !== this.#cells.length) throw new Error("the edit joins two of its cells");
    return sourceRanges(asStrictJson(this.#text)).reduceRight((text, range, i) => {
      const cell = this.#cells[i];
      const python = (i === 0 ? preamble.replace(DISPLAY, "") : "") + edited[i];
      if (!cell || python === cell.python) return text;
      const code = cell.codeFor(python);
      const { from, to } = range;
      return text.slice(0, from) + writtenLike(text.slice(from, to), code) + text.slice(to);
    }, this.#text);
  }
}

function giveCells(places: Omit<Place, "file">[], source: string): void {
  const marks = linesOf(source).flatMap((line, i) => (CELL_MARK.test(line) ? i + 1 : []));
  for (const place of places) {
    place.cell = marks.findLastIndex((mark) => mark < place.line) + 1;
    place.cellLine = place.line - (marks[place.cell - 1] ?? 0);
  }
}

/** Gives the locations of a report on a notebook's `source` their cells. */
export function locateCells(report: Report & Partial<FixReport>, source: string): void {
  const inNotebook = ({ file }: Place) => file === report.file;
  const locations = [
    ...(report.error?.frames ?? []),
    ...report.findings.flatMap((finding) => [...finding.locations, ...finding.otherLines]),
    ...(report.topic?.location ? [report.topic.location] : []),
  ];
  giveCells(
    [...locations.filter(inNotebook), ...report.lineCosts, ...report.library],
    report.source ?? source,
  );
  giveCells(report.coverage?.files[0]?.gaps ?? [], report.source ?? source);
  giveCells(report.applied?.filter(inNotebook) ?? [], source);
}
