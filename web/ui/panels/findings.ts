// Findings: what grows, on which line, and where that will end.
import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Finding, Location, Report } from "../../engine/report.ts";
import { formatBytes, formatCount } from "../../engine/units.ts";
import { fixes, type Offer } from "./fixes.ts";
import { prose } from "./prose.ts";

export interface Findings extends Offer {
  report: Report;
  reveal(location: Location): void;
}

function forecastText(
  { turn, tensorflowBytes }: NonNullable<Finding["forecast"]>,
  turns: number,
): string {
  const when = `2 GB at turn ${formatCount(turn)}, with about ${formatBytes(tensorflowBytes)} of memory.`;
  return turn <= turns ? `The GraphDef reached ${when}` : `Forecast: the GraphDef reaches ${when}`;
}

function findingCard(finding: Finding, index: number, panel: Findings): TemplateResult {
  const { severity, rule, locations, forecast, advice } = finding;
  const link = (at: Location) =>
    at.file === panel.file
      ? html`<button class="link" @click=${() => panel.reveal(at)}>line ${at.line}</button>`
      : html`<span>${at.file === "<example>" ? "the example call" : `${at.file}:${at.line}`}</span>`;
  const [guilty, ...callers] = locations;
  const isMended = finding.fixes.some(({ status }) => status === "verified");
  const isPending = panel.isVerifying && finding.fixes.length > 0;
  return html`<article class="card finding ${severity}">
    <header>
      <h2><span class="badge ${severity}">${severity}</span> ${rule} ${finding.estimated ? html`<span class="badge">estimated</span>` : nothing}</h2>
      <span class="places">
        ${guilty && link(guilty)}${callers.map((at, i) => html`${i ? "," : ", from"} ${link(at)}`)}
      </span>
    </header>
    <p>${prose(finding.message)}</p>
    ${forecast && html`<p class="detail">${forecastText(forecast, finding.turns)}</p>`}
    ${
      // Another set of fixes starts again with its first one chosen.
      finding.fixes.length > 0
        ? keyed(
            finding.fixes.map(({ id }) => id).join(),
            fixes(finding.fixes, `fix-${index}`, panel),
          )
        : nothing
    }
    ${advice && !isMended && !isPending ? html`<p class="advice">${prose(advice)}</p>` : nothing}
  </article>`;
}

export function findings(panel: Findings): TemplateResult | typeof nothing {
  const { findings, inconclusive, error } = panel.report;
  if (findings.length > 0) return html`${findings.map((one, i) => findingCard(one, i, panel))}`;
  if (error) return nothing;
  return inconclusive
    ? html`<p class="card clear"><span class="badge unverified">Inconclusive</span> ${prose(inconclusive)}</p>`
    : html`<p class="card clear"><span class="badge verified">No findings</span> Nothing in this run makes the graph grow.</p>`;
}
