// What is known of a fix: its verdict, the checks behind that, and the figures before and after.
import { html, nothing, type TemplateResult } from "lit";
import type { Fix, Measures } from "../../engine/report.ts";
import { formatBytes, formatCount, formatSeconds, plural } from "../../engine/units.ts";
import { prose } from "./prose.ts";
import { NOTABLE_PEAK } from "./timeline.ts";

const VERDICTS = {
  verified: "Verified",
  unverified: "Not verified",
  failed: "Changes the result",
  unchecked: "Not verified",
};

const FIGURES = [
  ["nodes", "Nodes", "Nodes", formatCount],
  ["graphBytes", "GraphDef", "GraphDef", formatBytes],
  ["tensorflowBytes", "Memory", "Memory (estimated)", formatBytes],
  ["tensorPeakBytes", "Tensors", "Live tensors at peak", formatBytes],
  ["seconds", "Time", "Time here", formatSeconds],
] as const;

type Figure = (typeof FIGURES)[number];

/** `turns` are the whole loop's, to which a time for a few of them is scaled. */
function afterOf(
  [key, , , format]: Figure,
  before: Measures,
  after: Measures,
  turns: number,
  raisesPeak: boolean,
): TemplateResult {
  if (key === "seconds" && after.turns !== undefined) {
    const scaled = format((after.seconds * turns) / after.turns);
    return html`<i title="From ${format(after.seconds)} for ${plural(after.turns, "turn")}, start-up included">≤${scaled}, scaled</i>`;
  }
  const isBetter = after.finished && after[key] < before[key] / 2;
  const isWorse = key === "tensorPeakBytes" && raisesPeak;
  return html`<b class=${isBetter ? "better" : isWorse ? "worse" : ""}>${atLeast(after)}${format(after[key])}</b>`;
}

/** Where live tensors are notable they come first, since they can outweigh any graph. */
const peakFirst = (figures: readonly Figure[]): Figure[] =>
  figures.toSorted((a, b) => +(b[0] === "tensorPeakBytes") - +(a[0] === "tensorPeakBytes"));

const atLeast = ({ finished }: Measures): string => (finished ? "" : "≥");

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

/** The figures in brief. While the fix is being verified, its rows stand empty. */
export function changes(
  { before, after, raisesPeak }: Fix,
  { hasPeak, isPending, turns }: { hasPeak: boolean; isPending: boolean; turns: number },
): TemplateResult | typeof nothing {
  if (!(before && after) && !isPending) return nothing;
  const rows = peakFirst(FIGURES).filter(([key]) => hasPeak || key !== "tensorPeakBytes");
  return html`<dl>
    ${rows.map((figure) => {
      const [key, label, meaning, format] = figure;
      const change =
        before && after
          ? html`${atLeast(before)}${format(before[key])} → ${afterOf(figure, before, after, turns, raisesPeak)}`
          : "…";
      return html`<dt title=${meaning}>${label}</dt><dd>${change}</dd>`;
    })}
  </dl>`;
}

function beforeAndAfter(
  before: Measures,
  after: Measures,
  loopTurns: number,
  { compared, raisesPeak }: Fix,
): TemplateResult {
  const hasPeak = Math.max(before.tensorPeakBytes, after.tensorPeakBytes) >= NOTABLE_PEAK;
  const extent = ({ finished, turns }: Measures) =>
    turns === undefined ? (finished ? "" : " (cut short)") : ` (at ${plural(turns, "turn")})`;
  const outputs = compared ? [compared.before, compared.after] : [before.stdout, after.stdout];
  const when =
    after.turns === undefined ? "with chance held alike" : `at ${plural(after.turns, "turn")}`;
  const printed = (stdout: string) => html`<td><pre tabindex="0">${stdout.slice(-2000)}</pre></td>`;
  return html`<table class="before-after">
    <thead>
      <tr>
        <td></td>
        <th scope="col">Before${extent(before)}</th>
        <th scope="col">After${extent(after)}</th>
      </tr>
    </thead>
    <tbody>
      ${(hasPeak ? peakFirst(FIGURES) : FIGURES).map((figure) => {
        const [key, , label, format] = figure;
        return html`<tr>
          <th scope="row">${label}</th>
          <td>${atLeast(before)}${format(before[key])}</td>
          <td>${afterOf(figure, before, after, loopTurns, raisesPeak)}</td>
        </tr>`;
      })}
      ${
        outputs.some(Boolean)
          ? html`<tr><th scope="row">Output${compared ? `, ${when}` : ""}</th>${outputs.map(printed)}</tr>`
          : nothing
      }
    </tbody>
  </table>`;
}

/** The fix that was just applied, with the way back. `turns` are those of its finding. */
export function appliedFix(fix: Fix, turns: number, undo: () => void): TemplateResult {
  const { title, status, reason, before, after, compared } = fix;
  const isSame = status === "verified";
  const isUneven = compared ? compared.before !== compared.after : before?.stdout !== after?.stdout;
  const claim = isUneven
    ? "Both versions were run, and passed the checks below. Their outputs differ only in what those allow, such as rounding and the size of the graph."
    : "Both versions were run, and the result is the same.";
  return html`<section class="card applied ${status}" aria-label="Before and after">
    <header>
      <h2>Fixed: ${prose(title)}</h2>
      <button @click=${undo}>Undo</button>
    </header>
    <p class="verdict">
      ${verdict(fix, false)} ${isSame ? claim : prose(reason)}
    </p>
    ${before && after ? beforeAndAfter(before, after, turns, fix) : nothing} ${checks(fix)}
  </section>`;
}
