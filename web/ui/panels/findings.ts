// Findings: what grows, on which line, and where that will end.
import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Finding, Location, Report } from "../../engine/report.ts";
import { formatBytes, formatCount } from "../../engine/units.ts";
import { bestFirst, fixes, type Offer } from "./fixes.ts";
import { placeLink } from "./places.ts";
import { prose } from "./prose.ts";
import { further } from "./topic.ts";

function forecastText(forecast: NonNullable<Finding["forecast"]>): string {
  const { turn, tensorflowBytes, measuredTurns } = forecast;
  const when = `2 GB at turn ${formatCount(turn)}, with about ${formatBytes(tensorflowBytes)} of memory.`;
  return turn <= measuredTurns
    ? `The GraphDef reached ${when}`
    : `Forecast: the GraphDef reaches ${when}`;
}

function findingCard(
  finding: Finding,
  index: number,
  panel: Offer,
  isLinked: boolean,
): TemplateResult {
  const { severity, rule, locations, otherLines, forecast, advice } = finding;
  const link = (at: Location) => placeLink(at, panel);
  const [guilty, ...callers] = locations;
  const offered = bestFirst(finding);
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
    ${otherLines.length > 0 ? html`<p class="detail others">More comes from ${otherLines.map((at, i) => html`${i ? "; " : ""}${link(at)}`)}.</p>` : nothing}
    ${forecast && html`<p class="detail">${forecastText(forecast)}</p>`}
    ${
      // Another set of fixes starts again with its first one chosen.
      offered.length > 0
        ? keyed(
            offered.map(({ id }) => id).join(),
            fixes(offered, finding.turns, `fix-${index}`, panel),
          )
        : nothing
    }
    ${advice && !isMended && !isPending ? html`<p class="advice">${prose(advice)}</p>` : nothing}
    ${isLinked && !isMended && !isPending ? further(finding, panel.home) : nothing}
  </article>`;
}

export function findings({ findings, topic }: Report, panel: Offer): TemplateResult[] {
  const leadsItsRule = (one: Finding) => one === findings.find(({ rule }) => rule === one.rule);
  return findings.map((one, i) =>
    findingCard(one, i, panel, leadsItsRule(one) && one.rule !== topic?.rule),
  );
}
