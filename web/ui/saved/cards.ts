// The cards about a saved graph: its size, its growth, its findings and its tables.
import { html, nothing, type TemplateResult } from "lit";
import type { Growth, SavedFinding, SavedReport } from "../../engine/saved/report.ts";
import {
  fileText,
  growthText,
  sizeText,
  type Table,
  tablesOf,
} from "../../engine/saved/wording.ts";
import { warningsOf } from "../../engine/summary.ts";
import { formatBytes, formatCount, plural } from "../../engine/units.ts";
import { prose } from "../panels/prose.ts";

type SetSteps = (steps: [number, number]) => void;

function answerCard(report: SavedReport): TemplateResult {
  const { inconclusive, notes } = report;
  const problems = warningsOf(report).length;
  const [title, look] = problems
    ? [`${plural(problems, "problem")}.`, "grows"]
    : inconclusive
      ? ["Inconclusive:", ""]
      : ["No problem found.", "steady"];
  return html`<section class="card answer ${look}">
    <h2>${title}</h2>
    <span>${inconclusive ? `${inconclusive}. ` : ""}${sizeText(report)}.</span>
    <p class="detail">${fileText(report)}. ${notes.join(" ")}</p>
  </section>`;
}

function growthCard(growth: Growth, setSteps: SetSteps): TemplateResult {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const [earlier, later] = (event.target as HTMLFormElement).querySelectorAll("input");
    if (!earlier || !later) return;
    later.min = String(earlier.valueAsNumber + 1);
    if (later.reportValidity()) setSteps([earlier.valueAsNumber, later.valueAsNumber]);
    later.min = "0";
  };
  const [added, forecast] = growthText(growth);
  return html`<section class="card growth">
    <h2>${forecast ?? "Between the two files"}</h2>
    <p>${added}</p>
    ${
      growth.steps || growth.nodes <= 0
        ? nothing
        : html`<form @submit=${submit}>
            <label>Earlier step <input type="number" min="0" required /></label>
            <label>Later step <input type="number" min="0" required /></label>
            <button>Forecast</button>
          </form>`
    }
  </section>`;
}

function findingCard(finding: SavedFinding): TemplateResult {
  const { severity, rule, message, forecast, usualCause, advice } = finding;
  return html`<article class="card finding ${severity}">
    <header><h2><span class="badge ${severity}">${severity}</span> ${rule}</h2></header>
    <p>${prose(message)}</p>
    ${forecast && html`<p class="detail">Forecast: the GraphDef reaches 2 GB at turn ${formatCount(forecast.turn)}.</p>`}
    <p class="detail">It usually comes from Python like this:</p>
    <pre>${usualCause}</pre>
    <p class="advice">${prose(advice)}</p>
  </article>`;
}

function tableCard({ title, rows }: Table): TemplateResult {
  const most = Math.max(...rows.map(({ bytes }) => bytes));
  return html`<section class="card">
    <h2>${title}</h2>
    <table aria-label=${title}>
      ${rows.map(
        ({ label, remark, nodes, bytes }) => html`<tr>
          <th scope="row">${prose(label)} <span class="detail">${remark}</span></th>
          <td class="detail">${nodes === undefined ? "" : plural(nodes, "node")}</td>
          <td>${formatBytes(bytes)}</td>
          <td aria-hidden="true"><svg><rect width="${(100 * bytes) / most}%" height="100%" rx="2" /></svg></td>
        </tr>`,
      )}
    </table>
  </section>`;
}

export function savedCards(report: SavedReport, setSteps: SetSteps): TemplateResult {
  const { error, graphs, saved, findings } = report;
  return html`
    ${error ? html`<section class="card error" role="alert"><h2>${error.type}</h2><p>${prose(error.message)}</p></section>` : nothing}
    ${graphs.length > 0 ? answerCard(report) : nothing}
    ${saved.growth && growthCard(saved.growth, setSteps)}
    ${findings.map(findingCard)}
    ${tablesOf(report).map(tableCard)}
  `;
}
