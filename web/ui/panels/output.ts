// What the program printed, how it failed, and what graphloop did on its behalf.
import { html, nothing, type TemplateResult } from "lit";
import type { Location, ProgramError } from "../../engine/report.ts";
import { notesOf, traceback } from "../../engine/summary.ts";
import { formatCount } from "../../engine/units.ts";
import type { Run } from "../runner.ts";
import { prose } from "./findings.ts";

/** Laying out megabytes of text would freeze the page. */
const MOST_SHOWN = 40_000;

function ending(text: string): string {
  if (text.length <= MOST_SHOWN) return text;
  const omitted = formatCount(text.length - MOST_SHOWN);
  return `[${omitted} earlier characters are not shown]\n${text.slice(-MOST_SHOWN)}`;
}

export function errorCard(
  error: ProgramError,
  file: string,
  reveal: (location: Location) => void,
): TemplateResult {
  const at = error.frames.findLast((frame) => frame.file === file);
  return html`<section class="card error" role="alert">
    <header>
      <h2>${error.type}</h2>
      ${at && html`<button class="link" @click=${() => reveal(at)}>line ${at.line}</button>`}
    </header>
    <pre tabindex="0">${ending(traceback(error))}</pre>
  </section>`;
}

export function output({ stdout, report }: Run): TemplateResult | typeof nothing {
  const notes = report ? notesOf(report) : [];
  if (!stdout && !report?.stderr && notes.length === 0) return nothing;
  return html`<section class="card output">
    <h2>Output</h2>
    ${stdout ? html`<pre tabindex="0" data-stream="stdout">${ending(stdout)}</pre>` : nothing}
    ${report?.stderr ? html`<pre tabindex="0" data-stream="stderr">${ending(report.stderr)}</pre>` : nothing}
    ${notes.map((note) => html`<p class="detail note">${prose(note)}</p>`)}
  </section>`;
}
