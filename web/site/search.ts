// The manual's search. It matches any part of a word, so that a flag, a rule's code or the end of
// a dotted name finds its section. The results take the page's place while there is a query.
import { html, render, type TemplateResult } from "lit";
import { plural } from "../engine/units.ts";
import { find } from "./dom.ts";

export interface Section {
  url: string;
  title: string;
  text: string;
}

const MOST_RESULTS = 20;
/** In characters, on either side of the match. */
const CONTEXT = 80;

const field = find<HTMLInputElement>("#search");
const found = find("#found");
const article = find("article");
let loading: Promise<Section[]> | undefined;

const count = (text: string, word: string): number => text.toLowerCase().split(word).length - 1;

/** 0 unless it has every word. A title counts for most, then the words in sequence, then repeats. */
function score({ title, text }: Section, words: string[]): number {
  const scores = words.map((word) => 4 * count(title, word) + Math.log1p(count(text, word)));
  if (scores.includes(0)) return 0;
  return scores.reduce((a, b) => a + b, count(text, words.join(" ")) > 0 ? 3 : 0);
}

function excerpt(text: string, words: string[]): TemplateResult {
  const match = [words.join(" "), ...words].find((word) => count(text, word) > 0) ?? "";
  const from = text.toLowerCase().indexOf(match);
  const to = from + match.length;
  const before = from > CONTEXT ? `…${text.slice(from - CONTEXT, from)}` : text.slice(0, from);
  const after = text.length - to > CONTEXT ? `${text.slice(to, to + CONTEXT)}…` : text.slice(to);
  return html`${before}<mark>${text.slice(from, to)}</mark>${after}`;
}

function results(sections: Section[], words: string[]): TemplateResult {
  const matches = sections
    .map((section) => ({ ...section, score: score(section, words) }))
    .filter((section) => section.score > 0)
    .sort((a, b) => b.score - a.score);
  const rows = matches
    .slice(0, MOST_RESULTS)
    .map(
      ({ url, title, text }) =>
        html`<li><a href=${url} @click=${close}>${title}</a><p>${excerpt(text, words)}</p></li>`,
    );
  const cut = matches.length > rows.length ? ` These are the best ${rows.length}.` : "";
  return html`<p role="status">Found in ${plural(matches.length, "section")}.${cut}</p><ol>${rows}</ol>`;
}

function showResults(isShown: boolean): void {
  found.hidden = !isShown;
  article.hidden = isShown;
}

function close(): void {
  field.value = "";
  showResults(false);
}

async function search(): Promise<void> {
  loading ??= fetch("search.json").then((response) => response.json());
  const sections = await loading.catch(() => {
    loading = undefined;
  });
  const words = field.value.toLowerCase().match(/\S+/g) ?? [];
  const failure = html`<p role="alert">The search index could not be loaded.</p>`;
  render(sections ? results(sections, words) : failure, found);
  showResults(words.length > 0);
}

field.addEventListener("input", search);
field.addEventListener("keydown", ({ key }) => {
  if (key === "Enter" && !found.hidden) found.querySelector("a")?.focus();
});
// A link to a section of this page needs the page on show.
for (const link of document.querySelectorAll("a.section")) link.addEventListener("click", close);
field.disabled = false;
