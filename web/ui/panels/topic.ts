// The answer to a question that has too little code to run, and the way to an example and a lesson.
import { html, nothing, type TemplateResult } from "lit";
import type { Topic } from "../../engine/report.ts";
import type { Offer } from "./fixes.ts";
import { placeLink } from "./places.ts";
import { prose } from "./prose.ts";

/** By the ID of a topic, or else of a rule. */
const FURTHER: Record<string, [example: string, lesson: string]> = {
  update: ["update-per-step", "two-gigabytes"],
  removal: ["new-graph", "graph-per-example"],
  "unrolled-loop": ["million", "million"],
  "op-in-loop": ["op-per-step", "one-op-a-step"],
  "graph-per-item": ["model-per-fold", "graph-per-example"],
  retracing: ["retracing", "retracing"],
  "large-constant": ["large-constant", "two-gigabytes"],
  "large-sum": ["sums", "three-sums"],
};

/** The links open in a new tab, since an embed does not store what was pasted. */
export function further({ id, rule }: { id?: string; rule: string }, home: string): unknown {
  const [example, lesson] = FURTHER[id ?? rule] ?? FURTHER[rule] ?? [];
  if (!example) return nothing;
  return html`<p class="further">
    <a href=${new URL(`#example=${example}`, home).href} target="_blank" rel="noopener">Run an example</a>
    <a href=${new URL(`lessons/${lesson}.html`, home).href} target="_blank" rel="noopener">Read the lesson</a>
  </p>`;
}

export function topicCard(topic: Topic, offer: Offer): TemplateResult {
  const { title, rule, location, answer } = topic;
  return html`<article class="card topic">
    <header>
      <h2>${title} <span class="badge">${rule}</span></h2>
      ${location && placeLink(location, offer)}
    </header>
    <p>${prose(answer)}</p>
    ${further(topic, offer.home)}
  </article>`;
}
