// What is known of a fix: its verdict, the checks behind that, and the figures before and after.
import { html, nothing, type TemplateResult } from "lit";
import type { Fix, Measures } from "../../engine/report.ts";
import { formatBytes, formatCount, formatSeconds, plural } from "../../engine/units.ts";

const VERDICTS = {
  verified: "Verified",
  unverified: "Not verified",
  failed: "Changes the result",
  unchecked: "Not verified",
};

const FIGURES: [
  label: string,
  read: (measures: Measures) => number,
  format: (n: number) => string,
][] = [
  ["Nodes", (m) => m.nodes, formatCount],
  ["GraphDef", (m) => m.graphBytes, formatBytes],
  ["Memory (estimated)", (m) => m.tensorflowBytes, formatBytes],
  ["Live tensors at peak", (m) => m.tensorPeakBytes, formatBytes],
  ["Time here", (m) => m.seconds, formatSeconds],
];

export function verdict({ status }: Fix, isPending: boolean): TemplateResult {
  return html`<span class="badge ${status}">${isPending ? "Verifying…" : VERDICTS[status]}</span>`;
}

export function checks({ checks }: Fix): TemplateResult | typeof nothing {
  if (checks.length === 0) return nothing;
  const passed = checks.filter((check) => check.passed).length;
  return html`<details class="checks">
    <summary>${passed} of ${plural(checks.length, "check")} passed</summary>
    <ul>
      ${checks.map(
        ({ name, passed, detail }) =>
          html`<li class=${passed ? "passed" : "failed"}><b>${name}</b>${detail && `: ${detail}`}</li>`,
      )}
    </ul>
  </details>`;
}

/** The figure that a fix is for: nodes, unless it saves only bytes or only live tensors. */
export function gain(before: Measures, after: Measures): TemplateResult {
  const change = (from: string, to: string) =>
    html`<span class="gain">${from} → <b>${to}</b></span>`;
  if (after.nodes > before.nodes / 2) {
    if (after.graphBytes < before.graphBytes / 2) {
      return change(formatBytes(before.graphBytes), `${formatBytes(after.graphBytes)} of GraphDef`);
    }
    if (after.tensorPeakBytes < before.tensorPeakBytes / 2) {
      return change(
        formatBytes(before.tensorPeakBytes),
        `${formatBytes(after.tensorPeakBytes)} alive`,
      );
    }
  }
  return change(formatCount(before.nodes), plural(after.nodes, "node"));
}

export function beforeAndAfter(before: Measures, after: Measures): TemplateResult {
  const printed = ({ stdout }: Measures) =>
    html`<td><pre tabindex="0">${stdout.slice(-2000)}</pre></td>`;
  return html`<table class="before-after">
    <thead>
      <tr>
        <td></td>
        <th scope="col">Before${before.finished ? "" : " (cut short)"}</th>
        <th scope="col">After${after.finished ? "" : " (cut short)"}</th>
      </tr>
    </thead>
    <tbody>
      ${FIGURES.map(
        ([label, read, format]) => html`<tr>
          <th scope="row">${label}</th>
          <td>${format(read(before))}</td>
          <td class=${read(after) < read(before) / 2 ? "better" : ""}>${format(read(after))}</td>
        </tr>`,
      )}
      ${
        before.stdout || after.stdout
          ? html`<tr><th scope="row">Output</th>${printed(before)}${printed(after)}</tr>`
          : nothing
      }
    </tbody>
  </table>`;
}

/** The fix that was just applied, with the way back. */
export function appliedFix(fix: Fix, undo: () => void): TemplateResult {
  const { title, status, reason, before, after } = fix;
  const isSame = status === "verified";
  return html`<section class="card applied ${status}" aria-label="Before and after">
    <header>
      <h2>Fixed: ${title}</h2>
      <button @click=${undo}>Undo</button>
    </header>
    <p class="verdict">
      ${verdict(fix, false)} ${isSame ? "Both versions were run, and the result is the same." : reason}
    </p>
    ${before && after ? beforeAndAfter(before, after) : nothing} ${checks(fix)}
  </section>`;
}
