// The engine's messages, which have their code between backticks.
import { html, type TemplateResult } from "lit";

export function prose(text: string): (string | TemplateResult)[] {
  return text.split("`").map((part, i) => (i % 2 ? html`<code>${part}</code>` : part));
}
