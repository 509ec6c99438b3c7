// The one plain answer of a run: the graph grows, and where; it does not; or that cannot be told.
import { html, nothing, type TemplateResult } from "lit";
import type { Finding, ProgramError, Report } from "../../engine/report.ts";
import { isSyntaxError, totalNodes, warningsOf } from "../../engine/summary.ts";
import { plural } from "../../engine/units.ts";
import { isTheirError } from "../blame.ts";
import { coverageText } from "./coverage.ts";
import { hoards } from "./evidence.ts";
import { bestFirst, type Offer } from "./fixes.ts";
import { placeLink } from "./places.ts";
import { prose } from "./prose.ts";

const sentence = (text: string): string =>
  text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

/** Whose the trouble is, and what to do next. */
function explanationOf({ cause, type, setting, repair }: ProgramError): string {
  switch (cause) {
    case "limit":
      return `The run met one of graphloop's limits, which is no fault of the program. ${setting ? "Lift the limit below, or try" : "Try"} a smaller run.`;
    case "unsupported":
      return "The program uses something that graphloop lacks, which is no fault of the program. Replace that part with a stand-in, or paste only the loop.";
    case "missing-input":
      return "The program needs a module, file, name or argument that it was not given. Add that, or paste only the loop.";
    case "program":
      return isSyntaxError(type)
        ? `This is not Python as it stands. ${repair ? "Try the repair below" : "Mend the line below, or paste only the code"}.`
        : `The program raised ${type} before its end. Mend that, and run it again.`;
  }
}

function quickFix(finding: Finding, { apply, isStale }: Offer): unknown {
  const [fix] = bestFirst(finding);
  if (!apply || isStale || fix?.status !== "verified" || hoards(fix)) return nothing;
  const title = fix.title.replaceAll("`", "");
  return html`<button class="primary" aria-label="Fix now: ${title}" title=${title} @click=${() => apply(fix)}>Fix</button>`;
}

function card(kind: string, answer: unknown, detail: unknown, action?: unknown): TemplateResult {
  return html`<section class="card answer ${kind}" aria-label="Verdict">
    ${action} <h2>${answer}</h2> <span>${detail}</span>
  </section>`;
}

function steady(basis: string, { coverage, findings }: Report, offer: Offer): TemplateResult {
  const notes = findings.length > 0 ? "A note below may still save you memory or time." : "";
  const detail = html`${basis} ${coverage && coverageText(coverage, offer)} ${notes}`;
  return card("steady", "No growth in what was examined.", detail);
}

export function verdictCard(report: Report, offer: Offer): TemplateResult {
  const { basis, error, ending, inconclusive, topic } = report;
  const [first, ...others] = warningsOf(report);
  const measured = (report.recorded && report.notes[0]) || "";
  if (first?.quoted)
    return card(
      "grows",
      "This message comes from a graph that grows.",
      topic?.location
        ? html`The likeliest cause is at ${placeLink(topic.location, offer)}.`
        : isSyntaxError(error?.type)
          ? "Mend the syntax error below to find its line."
          : "Paste the program, with its loop, to find its line.",
    );
  if (first) {
    const [at] = first.locations;
    const more = others.length > 0 ? `${plural(others.length, "more finding")} below. ` : "";
    const why = basis === "sketch" ? "the program cannot run here" : "the run did not show it";
    return card(
      "grows",
      html`${first.rule === "large-sum" ? "Memory" : "The graph"} grows${at ? html` at ${placeLink(at, offer)}` : nothing}.`,
      more + (first.estimated ? `This is from a sketch, since ${why}.` : measured),
      quickFix(first, offer),
    );
  }
  if (measured)
    return inconclusive
      ? card("unknown", "No growth in what was recorded.", `${sentence(inconclusive)} ${measured}`)
      : steady(measured, report, offer);
  if (topic && !isSyntaxError(error?.type)) {
    const detail =
      "Too little of this runs to show growth. Below is what it seems to be about. Paste it with its loop to have it measured.";
    return card("unknown", "Cannot tell from this alone.", detail);
  }
  if (basis === "sketch" && !inconclusive && !isTheirError(report)) {
    if (report.coverage?.files.some(({ run, gaps }) => run.length + gaps.length > 0))
      return steady("The program cannot run here, so it was sketched.", report, offer);
    const detail =
      "The program cannot run here, and what builds its graph is not in this text. Add that code, or its file.";
    return card("unknown", "Cannot tell.", detail);
  }
  const reason = error
    ? explanationOf(error)
    : ending === "stopped"
      ? "It was stopped before any growth showed. Run it for longer."
      : inconclusive &&
        `${sentence(inconclusive)} Give it code that builds a TensorFlow graph, with the loop that you suspect.`;
  if (reason) return card("unknown", "Cannot tell.", prose(reason));
  const made = `This run made ${plural(totalNodes(report), "node")}.`;
  return steady(`${made} If it leaks memory, the leak lies elsewhere.`, report, offer);
}
