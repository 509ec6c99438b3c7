// The fixes for one finding, side by side: each with its verdict and its figures before and after.
// Below them is the edit of the one that is chosen.
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Finding, Fix } from "../../engine/report.ts";
import { diff } from "./diff.ts";
import { changes, checks, verdict } from "./evidence.ts";
import type { Places } from "./places.ts";
import { prose } from "./prose.ts";
import { NOTABLE_PEAK } from "./timeline.ts";

export interface Offer extends Places {
  isVerifying: boolean;
  /** Whether the editor has moved on, so that the edits no longer fit. */
  isStale: boolean;
  /** The playground that has the examples and the lessons. */
  home: string;
  /** Unset where the text may not be changed. */
  apply?(fix: Fix): void;
}

/** As the engine has them, except that a verified fix which raises the tensor peak comes after the others. */
export function bestFirst({ fixes }: Finding): Fix[] {
  const rank = (fix: Fix) => (fix.status === "verified" ? +fix.raisesPeak : 2);
  return fixes.some((fix) => fix.raisesPeak) ? fixes.toSorted((a, b) => rank(a) - rank(b)) : fixes;
}

export function fixes(all: Fix[], turns: number, group: string, offer: Offer): TemplateResult {
  const hasPeak = all.some(({ before, after }) =>
    [before, after].some((run) => (run?.tensorPeakBytes ?? 0) >= NOTABLE_PEAK),
  );
  const card = (fix: Fix, index: number) => {
    const { status, title, edits } = fix;
    const name = title.replaceAll("`", "");
    const isPending = status === "unchecked" && offer.isVerifying;
    const label = status === "verified" || isPending ? "Fix" : "Fix anyway";
    const button = html`<button
      class=${index === 0 && status !== "unverified" && !fix.raisesPeak ? "primary" : ""}
      aria-label="${label}: ${name}"
      ?disabled=${isPending || offer.isStale}
      @click=${() => offer.apply?.(fix)}
    >${label}</button>`;
    return html`<div class="fix" role="group" aria-label=${name}>
        <label>
          <input type="radio" name=${group} ?checked=${index === 0} ?hidden=${all.length === 1} />
          <span>${prose(title)}</span>
        </label>
        ${changes(fix, { hasPeak, isPending, turns })}
        <footer>
          ${verdict(fix, isPending)} ${offer.apply && status !== "failed" ? button : nothing}
        </footer>
      </div>
      <div class="edit">
        ${guard([edits], () => diff(edits, offer))}
        ${[fix.reason, ...fix.notes].filter(Boolean).map((note) => html`<p class="detail">${prose(note)}</p>`)}
        ${checks(fix)}
      </div>`;
  };
  return html`<div class="fixes" data-count=${all.length}>${all.map(card)}</div>`;
}
