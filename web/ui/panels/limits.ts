// The limits that a user has lifted: how far each goes, and the card that keeps them in view.
import { html, nothing, type TemplateResult } from "lit";
import type { Limits } from "../../engine/options.ts";
import { formatBytes } from "../../engine/units.ts";

/** The page holds all output as one string, so an endless `print` with no bound would hang it. */
const MOST_OUTPUT_BYTES = 64 * 2 ** 20;

const NAMES: Record<keyof Limits, string> = {
  seconds: "time",
  memoryBytes: "memory (WebAssembly has 4 GB in all)",
  nodes: "nodes",
  outputBytes: `output (to ${formatBytes(MOST_OUTPUT_BYTES)})`,
  sourceBytes: "the size of the source",
  recursion: "recursion",
  nesting: "nesting (as far as the stack allows)",
  integerBits: "the size of integers",
};

export function lifted(limits: Limits, name: keyof Limits): Limits {
  return { ...limits, [name]: name === "outputBytes" ? MOST_OUTPUT_BYTES : Infinity };
}

export function liftedCard(limits: Limits, restore: () => void): TemplateResult | typeof nothing {
  const names = (Object.keys(NAMES) as (keyof Limits)[]).filter((name) => limits[name]);
  if (names.length === 0) return nothing;
  const list = new Intl.ListFormat("en-GB").format(names.map((name) => NAMES[name]));
  return html`<section class="card lifted">
    <header>
      <span class="detail">You have lifted the ${names.length > 1 ? "limits" : "limit"} on ${list}.</span>
      <button class="link" @click=${restore}>Restore</button>
    </header>
  </section>`;
}
