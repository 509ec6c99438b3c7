// The calls that trace a `tf.function` which nothing in the program calls, for the user to edit.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

export interface Example {
  calls: string;
  /** Whether the user wrote them, or graphloop guessed. */
  isWritten: boolean;
  isReadOnly: boolean;
  /** With no calls, graphloop guesses again. */
  write(calls: string | undefined): void;
}

/** Whether the calls still name something that `source` defines. */
export function concerns(calls: string, source: string): boolean {
  const defined = source.matchAll(/\b(?:def|class)\s+(\p{IDC}+)|^[ \t]*(\p{IDC}+)\s*=/gmu);
  const names = new Set(calls.match(/\p{IDC}+/gu));
  return [...defined].some((match) => names.has(match[1] ?? match[2] ?? ""));
}

export function exampleCard({ calls, isWritten, isReadOnly, write }: Example): TemplateResult {
  const text = isWritten ? calls : calls.trimEnd();
  return html`<section class="card example">
    <header>
      <label for="example">Nothing calls this function, so it was traced with:</label>
      ${isWritten && !isReadOnly ? html`<button class="link" @click=${() => write(undefined)}>Guess again</button>` : nothing}
    </header>
    <textarea
      id="example"
      rows=${Math.min(6, text.split("\n").length)}
      spellcheck="false"
      autocapitalize="off"
      ?readonly=${isReadOnly}
      .value=${live(text)}
      @input=${({ target }: Event) => write((target as HTMLTextAreaElement).value)}
    ></textarea>
  </section>`;
}
