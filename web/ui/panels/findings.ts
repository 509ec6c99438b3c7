// Findings, each with its fixes.
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Finding, Fix, Location, Report } from "../../engine/report.ts";
import { formatBytes, formatCount } from "../../engine/units.ts";
import { diff, withEdits } from "./diff.ts";
import { checks, gain, verdict } from "./evidence.ts";

export interface Findings {
  report: Report;
  /** The text that the report is of. */
  source: string;
  isVerifying: boolean;
  /** Whether the editor has moved on, so that the edits no longer fit. */
  isStale: boolean;
  apply(fix: Fix): void;
  reveal(location: Location): void;
}

/** The engine writes code between backticks. */
export function prose(text: string): (string | TemplateResult)[] {
  return text.split("`").map((part, i) => (i % 2 ? html`<code>${part}</code>` : part));
}

function fixCard(fix: Fix, isBest: boolean, panel: Findings): TemplateResult {
  const { status, before, after, edits } = fix;
  const isPending = status === "unchecked" && panel.isVerifying;
  const elsewhere = edits.find(({ file }) => file !== panel.report.file)?.file;
  const canApply = !isPending && !panel.isStale && status !== "failed" && !elsewhere;
  const label = status === "verified" || isPending ? "Fix" : "Fix anyway";
  return html`<li class="fix">
    <header>
      <h3>${prose(fix.title)}</h3>
      ${verdict(fix, isPending)}
      <button
        class=${isBest && status !== "unverified" ? "primary" : ""}
        aria-label="${label}: ${fix.title}"
        ?hidden=${status === "failed"}
        ?disabled=${!canApply}
        @click=${() => panel.apply(fix)}
      >${label}</button>
    </header>
    ${
      elsewhere
        ? html`<p class="detail">This edits ${elsewhere}: apply it with <code>graphloop fix</code>.</p>`
        : guard([fix], () => diff(panel.source, withEdits(panel.source, edits)))
    }
    ${[fix.reason, ...fix.notes].filter(Boolean).map((note) => html`<p class="detail">${prose(note)}</p>`)}
    <footer>
      ${checks(fix)}
      ${before && after ? gain(before, after) : nothing}
    </footer>
  </li>`;
}

function findingCard(finding: Finding, panel: Findings): TemplateResult {
  const { severity, rule, locations, forecast, fixes } = finding;
  const link = (at: Location) =>
    at.file === panel.report.file
      ? html`<button class="link" @click=${() => panel.reveal(at)}>line ${at.line}</button>`
      : html`<span>${at.file}:${at.line}</span>`;
  const [guilty, ...callers] = locations;
  return html`<article class="card finding ${severity}">
    <header>
      <h2><span class="badge ${severity}">${severity}</span> ${rule}</h2>
      <span class="places">
        ${guilty && link(guilty)}${callers.map((at, i) => html`${i ? "," : ", from"} ${link(at)}`)}
      </span>
    </header>
    <p>${prose(finding.message)}</p>
    ${
      forecast &&
      html`<p class="detail">
        Forecast: the GraphDef reaches 2 GB at turn ${formatCount(forecast.turn)}, by when
        TensorFlow would hold about ${formatBytes(forecast.tensorflowBytes)}.
      </p>`
    }
    ${fixes.length > 0 ? html`<ul class="fixes">${fixes.map((f, i) => fixCard(f, i === 0, panel))}</ul>` : nothing}
    ${finding.advice && !fixes.some(({ status }) => status === "verified") ? html`<p class="detail">${prose(finding.advice)}</p>` : nothing}
  </article>`;
}

export function findings(panel: Findings): TemplateResult | typeof nothing {
  const { findings, inconclusive, error } = panel.report;
  if (findings.length > 0) return html`${findings.map((finding) => findingCard(finding, panel))}`;
  if (error) return nothing;
  return inconclusive
    ? html`<p class="card clear"><span class="badge unverified">Inconclusive</span> ${prose(inconclusive)}</p>`
    : html`<p class="card clear"><span class="badge verified">No findings</span> Nothing in this run makes the graph grow.</p>`;
}
