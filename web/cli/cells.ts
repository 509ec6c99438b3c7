// Checking a notebook in which some cells do not parse. IPython compiles each cell alone, so such a
// cell does nothing there, and takes no other with it.
import { type CheckOptions, check, type ProgramError, type Report, run } from "../engine/index.ts";
import type { Notebook } from "../engine/notebook.ts";
import { isSyntaxError, wasCutShort } from "../engine/summary.ts";

/** `source` starts with `quit()`, so it is compiled whole and none of it runs. */
async function syntaxErrorIn(source: string, options: CheckOptions): Promise<ProgramError | null> {
  const { file, tf, limits } = options;
  const { error } = await run(source, { file, tf, limits });
  return isSyntaxError(error?.type) ? error : null;
}

/** Blanks the text, keeping its length and line breaks. */
const blank = (text: string): string => text.replace(/[^\r\n]/g, " ");

/** Checks the cells that parse. The report's error is that of the first which does not. */
export async function checkCells(notebook: Notebook, options: CheckOptions): Promise<Report> {
  let { source } = notebook;
  let error: ProgramError | null = null;
  const notes: string[] = [];
  for (const [i, { mark, from, to }] of notebook.spans.entries()) {
    const code = source.slice(from, to);
    const exit = `${"quit()".padEnd(from - mark - 1)}\n`;
    const fault = await syntaxErrorIn(exit + code, options);
    if (!fault) continue;
    error ??= await syntaxErrorIn(blank(source.slice(0, mark)) + exit + code, options);
    notes.push(`cell ${i + 1} was not checked: ${fault.type}: ${fault.message}`);
    source = source.slice(0, from) + blank(code) + source.slice(to);
  }
  const report = await check(source, options);
  if (!error) return report;
  const noted = { ...report, notes: [...notes, ...report.notes] };
  return wasCutShort(report) ? noted : { ...noted, error, ending: "failed" };
}
