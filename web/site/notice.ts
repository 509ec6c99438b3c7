// The lines above the workbench that say what went wrong. Each topic has one, so that news of one
// kind never hides a warning of another.
import { html, nothing, render } from "lit";
import { find } from "./dom.ts";

/** What was last opened or asked for, whether the work is being kept, and what other tabs did. */
type Topic = "action" | "storage" | "tabs";

interface Offer {
  label: string;
  take(): void;
}

const said = new Map<Topic, { message: string; offer?: Offer }>();

/** An empty message clears the topic's notice. */
export function tell(topic: Topic, message: string, offer?: Offer): void {
  if (message) said.set(topic, { message, offer });
  else said.delete(topic);
  const lines = [...said.values()].map(
    ({ message, offer }) =>
      html`<p>${message} ${offer ? html`<button class="link" @click=${offer.take}>${offer.label}</button>` : nothing}</p>`,
  );
  const notice = find("#notice");
  render(lines, notice);
  notice.hidden = said.size === 0;
}
