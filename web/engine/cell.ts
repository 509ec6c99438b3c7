// A notebook's cell as IPython reads it: the Python that it stands for, line for line, and the way
// back from an edit of that. Most `%` and `!` lines stay, since the engine skips them with a note.

/** The prefix that comments a line out. */
export const HIDDEN = "#%skipped ";
/** The prefix that turns a statement into a magic, which the engine skips with a note. */
const SKIPPED = "%skipped ";
const MARKER = /^(\s*)#?%skipped /;
/** A cell's own lines that look like those which are added to it, or between cells. */
const LOOKALIKE = /^(# %% cell \d+\s*$|#%skipped )/;

const FIRST_PROMPT = /^(>>>|In \[[\d *]*\]:)/;
const PROMPT = /^(>>>|In \[[\d *]*\]:|\.{3,}:|\.\.\.(?=\s))[^\S\r\n]?/;
/** The cell magics whose body is Python that runs. */
const PYTHON_CELL = /^%%(time|timeit|capture|prun)\b/;

/** What the engine skips by itself, or for `%time` runs. */
const KNOWN_MAGIC = /^(%%?[a-z]|!|[\w.]*(\?| = [!%]))/i;
/** IPython's escapes, what nbconvert makes of them, and a fence, which would hide all else. */
const ESCAPE = /^([%!?]|```|~~~|get_ipython\(\)\.\w+\(.*\)\s*$)/;
/** What is assigned to, and the command whose result it gets. */
const ASSIGNED_ESCAPE = /^([^=#'"]+=[ \t]*)(%[a-z]|!|get_ipython\(\)\.\w+\(.*\)\s*$)/i;
/** The magics that people write with no `%`, which IPython allows in a cell of one line. */
const AUTOMAGIC =
  /^(cat|cd|conda|cp|env|ll|load_ext|ls|matplotlib|mkdir|mv|pip|pwd|rm|rmdir|run|time|timeit|whos?)(\s*$|[ \t]+(?![\s=(,]|[-+*/%&|^<>@:]+=))/;

/** Lines with their ends, counted as the engine counts them. */
export function linesOf(text: string): string[] {
  return text.split(/(?<=\n|\r(?!\n))/);
}

const indentOf = (line: string): string => line.match(/^[^\S\r\n]*/)?.[0] ?? "";
const hasCode = (line: string): boolean => /^\s*[^\s#]/.test(line);
const isContinued = (line: string): boolean => /\\[\r\n]*$/.test(line);

/** Follows strings and brackets from line to line, to tell where statements start. */
class Scanner {
  #quote = "";
  #depth = 0;
  #isContinued = false;

  get atStatement(): boolean {
    return this.#quote === "" && this.#depth === 0 && !this.#isContinued;
  }

  /** Gives the line without its comment. */
  scan(line: string): string {
    let code = line;
    for (const { 0: token, index } of line.matchAll(/\\.|"""|'''|["'#()[\]{}]/g)) {
      if (this.#quote) {
        if (token.startsWith(this.#quote)) this.#quote = "";
      } else if (token === "#") {
        code = line.slice(0, index);
        break;
      } else if (/^["']/.test(token)) {
        this.#quote = token;
      } else if ("([{".includes(token)) {
        this.#depth += 1;
      } else if (")]}".includes(token)) {
        this.#depth = Math.max(0, this.#depth - 1);
      }
    }
    this.#isContinued = isContinued(code);
    if (this.#quote.length === 1 && !this.#isContinued) this.#quote = "";
    return code;
  }
}

/** The cell's first prompt, other than in a string as a doctest's is. */
function promptOf(lines: string[]): string | undefined {
  const scanner = new Scanner();
  for (const line of lines) {
    const prompt = scanner.atStatement ? line.trimStart().match(FIRST_PROMPT)?.[1] : undefined;
    if (prompt) return prompt;
    scanner.scan(line);
  }
  return undefined;
}

/** A statement that is IPython's own in a form that the engine knows, or else undefined. */
function asMagic(statement: string): string | undefined {
  const [, target = "", command] = statement.match(ASSIGNED_ESCAPE) ?? [];
  const timed = statement.slice(target.length).match(/^%time[ \t]+/)?.[0];
  if (timed) return `%time ${target}${statement.slice(target.length + timed.length)}`;
  if (KNOWN_MAGIC.test(statement)) return statement;
  if (command || ESCAPE.test(statement)) return SKIPPED + statement;
  const scanner = new Scanner();
  const isHelp = /\?\s*$/.test(scanner.scan(statement)) && scanner.atStatement;
  return isHelp ? SKIPPED + statement : undefined;
}

function toPython(lines: string[]): string[] {
  const filled = lines.filter((line) => line.trim());
  const first = lines.find(hasCode) ?? "";
  if (first.startsWith("%%") && !PYTHON_CELL.test(first)) {
    return lines.map((line, i) => (i === lines.indexOf(first) ? SKIPPED : HIDDEN) + line);
  }
  if (filled.length === 1 && AUTOMAGIC.test(first)) {
    return lines.map((line) => (line === first ? `%${line}` : line));
  }
  const scanner = new Scanner();
  let inCommand = false;
  return lines.map((line) => {
    if (inCommand) {
      inCommand = isContinued(line);
      return HIDDEN + line;
    }
    const indent = indentOf(line);
    const magic = scanner.atStatement ? asMagic(line.slice(indent.length)) : undefined;
    if (magic === undefined || magic.startsWith("%time ")) scanner.scan(line);
    else inCommand = isContinued(line);
    if (magic !== undefined) return indent + magic;
    return LOOKALIKE.test(line) ? HIDDEN + line : line;
  });
}

export class Cell {
  /** It ends in a line end, and has as many lines as the cell. */
  readonly python: string;
  readonly #lines: string[];
  readonly #prompt: string | undefined;
  /** The first statement's indent, which is taken from every line that has it. */
  readonly #margin: string;

  constructor(readonly code: string) {
    this.#lines = linesOf(`${code}\n`);
    this.#prompt = promptOf(this.#lines);
    const bare = this.#lines.map((line) => {
      if (!this.#prompt) return line;
      const statement = line.slice(indentOf(line).length);
      return PROMPT.test(statement) ? statement.replace(PROMPT, "") : line;
    });
    const margin = indentOf(bare.find(hasCode) ?? "");
    this.#margin = margin;
    const flush = bare.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line));
    this.python = toPython(flush).join("");
  }

  /** The code for an edited `python`. A line that the edit kept is as it was written. */
  codeFor(python: string): string {
    const written = new Map<string, string[]>();
    linesOf(this.python).forEach((line, i) => {
      if (!written.has(line)) written.set(line, []);
      written.get(line)?.push(this.#lines[i] ?? line);
    });
    return linesOf(python)
      .map((line) => written.get(line)?.shift() ?? this.#dressed(line.replace(MARKER, "$1")))
      .join("")
      .replace(/\n$/, "");
  }

  #dressed(line: string): string {
    if (!line.trim()) return line;
    const further = this.#prompt === ">>>" ? "..." : "   ...:";
    const prompt = this.#prompt ? `${indentOf(line) ? further : this.#prompt} ` : "";
    return prompt + this.#margin + line;
  }
}
