// A Jupyter notebook as one program: its code cells in order, each under a `# %%` line.
import type { Location, Report } from "./report.ts";

interface Cell {
  cell_type: string;
  source: string | string[];
}

const CELL_MARK = /^# %% cell \d+\n/m;
const SKIPPED = "#%skipped ";
/** A cell under a magic such as %%bash is not Python. The engine skips one-line magics itself. */
const FOREIGN_CELL = /^%%(?!(time|timeit|capture|prun)\b)/;

function toPython(code: string): string {
  return FOREIGN_CELL.test(code) ? code.replace(/^/gm, SKIPPED) : code;
}

export class Notebook {
  readonly source: string;
  readonly #text: string;
  readonly #document: { cells: Cell[] };

  /** Throws an Error that says why, if the text is not a notebook. */
  constructor(text: string) {
    this.#text = text;
    try {
      this.#document = JSON.parse(text);
    } catch (failure) {
      throw new Error(`it is not a notebook: ${(failure as Error).message}`);
    }
    if (!Array.isArray(this.#document?.cells)) {
      throw new Error(
        "it has no list of cells. Open and save it in Jupyter to bring it to format 4.",
      );
    }
    this.source = codeCells(this.#document)
      .map((cell, index) => `# %% cell ${index + 1}\n${toPython([cell.source].flat().join(""))}\n`)
      .join("");
  }

  /** The notebook's text with its cells taken from an edited `source`. */
  withSource(source: string): string {
    if (source === this.source) return this.#text;
    const document = structuredClone(this.#document);
    const [preamble = "", ...edited] = source.split(CELL_MARK);
    codeCells(document).forEach((cell, index) => {
      const code = (index === 0 ? preamble : "") + (edited[index] ?? "");
      const restored = code.replace(/\n$/, "").replaceAll(SKIPPED, "");
      if (restored !== [cell.source].flat().join("")) cell.source = restored.split(/(?<=\n)/);
    });
    const indent = this.#text.match(/^\{\r?\n([ \t]+)/)?.[1];
    return JSON.stringify(document, null, indent) + (this.#text.endsWith("\n") ? "\n" : "");
  }
}

function codeCells(document: { cells: Cell[] }): Cell[] {
  return document.cells.filter((cell) => cell?.cell_type === "code");
}

/** Gives the locations of a report on a notebook's `source` their cells. */
export function locateCells(report: Report, source: string): void {
  const marks = source.split("\n").flatMap((line, i) => (CELL_MARK.test(`${line}\n`) ? i + 1 : []));
  const locations: Location[] = [
    ...(report.error?.frames ?? []),
    ...report.findings.flatMap((finding) => finding.locations),
  ];
  for (const location of locations.filter(({ file }) => file === report.file)) {
    location.cell = marks.findLastIndex((mark) => mark < location.line) + 1;
    location.cellLine = location.line - (marks[location.cell - 1] ?? 0);
  }
}
