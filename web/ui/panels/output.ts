// What the program printed, how it failed, and what graphloop did on its behalf.
import { html, nothing, type TemplateResult } from "lit";
import type { Edit, ProgramError, Report } from "../../engine/report.ts";
import { notesOf, traceback } from "../../engine/summary.ts";
import { formatCount, plural } from "../../engine/units.ts";
import type { Run } from "../runner.ts";
import { diff } from "./diff.ts";
import { type Places, placeLink } from "./places.ts";
import { prose } from "./prose.ts";

/** Laying out megabytes of text would freeze the page. */
const MOST_SHOWN = 40_000;

function ending(text: string): string {
  if (text.length <= MOST_SHOWN) return text;
  const omitted = formatCount(text.length - MOST_SHOWN);
  return `[${omitted} earlier characters are not shown]\n${text.slice(-MOST_SHOWN)}`;
}

/** Only the program's own error is headed by its class, and drawn as an error. */
const CAUSES = {
  program: "This is as far as the excerpt runs",
  unsupported: "graphloop lacks what this needs",
  "missing-input": "This needs something that was not given",
  limit: "The run met a limit of graphloop's",
};

interface ErrorActions extends Places {
  isTheirs: boolean;
  /** Unset where the text may not be changed, or has been since. */
  mend: ((edits: Edit[]) => void) | undefined;
  /** Set if the error is a limit that the user can lift. */
  lift: (() => void) | undefined;
}

export function errorCard(error: ProgramError, actions: ErrorActions): TemplateResult {
  const { isTheirs, sources, mend, lift } = actions;
  const { repair, cause } = error;
  const isHere = ({ file }: { file: string }) => sources.files.has(file);
  const at = error.frames.findLast(isHere);
  return html`<section class="card error ${isTheirs ? "" : "ours"}" role="alert">
    <header>
      <h2>${isTheirs ? error.type : CAUSES[cause]}</h2>
      ${at && placeLink(at, actions)}
    </header>
    <pre tabindex="0">${ending(traceback(error))}</pre>
    ${
      repair && mend && repair.edits.every(isHere)
        ? html`<div class="repair">
            ${diff(repair.edits, actions)}
            <button class="primary" @click=${() => mend(repair.edits)}>${repair.title}</button>
          </div>`
        : nothing
    }
    ${lift && html`<div class="repair"><button @click=${lift}>Lift the limit and run again</button></div>`}
  </section>`;
}

/** The engine itself failed. The next run gets a new one. */
export function failureCard(failure: string, retry: () => void): TemplateResult {
  return html`<section class="card error" role="alert">
    <header>
      <h2>Cannot tell: the run did not finish</h2>
      <button @click=${retry}>Run again</button>
    </header>
    <p>${failure}</p>
    <p class="detail">Your text is kept, and the next run starts a new engine.</p>
  </section>`;
}

export function sketchCard(assumptions: string[], basis: Report["basis"]): TemplateResult {
  const why = basis === "sketch" ? "It cannot run here, so what follows" : "What the run left out";
  return html`<details class="card sketch">
    <summary>
      <b>Sketched</b>
      <span class="detail">${why} rests on ${plural(assumptions.length, "assumption")}.</span>
    </summary>
    <ul class="detail">${assumptions.map((one) => html`<li>${prose(one)}</li>`)}</ul>
  </details>`;
}

export function output(run: Run | undefined): TemplateResult | typeof nothing {
  const { stdout, report } = run ?? {};
  const notes = report && !report.recorded ? notesOf({ ...report, assumptions: [] }) : [];
  if (!stdout && !report?.stderr && notes.length === 0) return nothing;
  return html`<section class="card output">
    <h2>${stdout || report?.stderr ? "Output" : "Notes"}</h2>
    <div>
      ${stdout ? html`<pre tabindex="0" data-stream="stdout">${ending(stdout)}</pre>` : nothing}
      ${report?.stderr ? html`<pre tabindex="0" data-stream="stderr">${ending(report.stderr)}</pre>` : nothing}
      ${notes.map((note) => html`<p class="detail note">${prose(note)}</p>`)}
    </div>
  </section>`;
}
