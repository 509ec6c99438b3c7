// Run and Stop, the choice of mode and backend, and a line that says what really ran.
import { html, type TemplateResult } from "lit";
import type { Report } from "../../engine/report.ts";
import { formatBytes, formatSeconds, plural } from "../../engine/units.ts";
import type { Run } from "../runner.ts";

export type ModeChoice = "auto" | "1" | "2";
export type BackendChoice = "auto" | Report["backend"];

export interface Toolbar {
  busy: boolean;
  tf: ModeChoice;
  backend: BackendChoice;
  run(): void;
  stop(): void;
  choose(choice: { tf: ModeChoice } | { backend: BackendChoice }): void;
}

const MODES: Record<ModeChoice, string> = { auto: "Auto", 1: "1.x", 2: "2.x" };
const BACKENDS: Record<BackendChoice, string> = {
  auto: "Auto",
  wasm: "WebAssembly SIMD",
  webgpu: "WebGPU",
  eigen: "Eigen, op by op",
};
const PHASES = {
  starting: "Starting…",
  running: "Running…",
  analysing: "Looking for growth…",
  verifying: "Verifying fixes…",
};
const ENDINGS = {
  finished: "Ran in",
  failed: "Failed after",
  limit: "Met a limit after",
  stopped: "Stopped after",
};

function selector<T extends string>(
  label: string,
  names: Record<T, string>,
  chosen: T,
  choose: (value: T) => void,
): TemplateResult {
  const values = (Object.keys(names) as T[]).sort((a, b) => +(b === "auto") - +(a === "auto"));
  return html`<label>
    <span>${label}</span>
    <select @change=${(event: Event) => choose((event.target as HTMLSelectElement).value as T)}>
      ${values.map((v) => html`<option value=${v} .selected=${v === chosen}>${names[v]}</option>`)}
    </select>
  </label>`;
}

/** Choosing WebGPU proves nothing by itself: only a dispatch does. */
function whereItRan({ backend, device }: Report): string {
  if (backend !== "webgpu") return BACKENDS[backend];
  if (!device?.dispatches) return `${BACKENDS.wasm}, with no loop for the GPU`;
  const kind = device.software ? `${device.name}, a software adapter` : device.name;
  const dispatches = plural(device.dispatches, "dispatch", "dispatches");
  const moved = `${formatBytes(device.bytesToDevice)} out, ${formatBytes(device.bytesFromDevice)} back`;
  return `WebGPU (${kind}; ${dispatches}, ${moved})`;
}

export function statusText(run: Run | undefined): string {
  if (!run) return "Ready.";
  if (run.phase !== "done") return PHASES[run.phase];
  if (run.failure || !run.report) return run.failure ?? "";
  const { ending, seconds, mode, modeReason, basis } = run.report;
  const version = `TensorFlow ${mode === "tf1" ? 1 : 2}.x (${modeReason})`;
  if (basis === "sketch") return `Sketched, since it cannot run here · ${version}`;
  return `${ENDINGS[ending]} ${formatSeconds(seconds)} on ${whereItRan(run.report)} · ${version}`;
}

export function toolbar({ busy, tf, backend, run, stop, choose }: Toolbar): TemplateResult {
  return html`<div class="toolbar">
    <button class="primary" title="Ctrl+Enter" @click=${run}>
      <svg viewBox="0 0 10 10" aria-hidden="true"><path d="M1.5 .5v9L9.5 5z" /></svg>Run
    </button>
    <button aria-disabled=${!busy} @click=${stop}>
      <svg viewBox="0 0 10 10" aria-hidden="true"><rect x="1" y="1" width="8" height="8" rx="1" /></svg>Stop
    </button>
    <slot name="actions"></slot>
    <div class="choices">
      ${selector("TensorFlow", MODES, tf, (tf) => choose({ tf }))}
      ${selector("Backend", BACKENDS, backend, (backend) => choose({ backend }))}
    </div>
  </div>`;
}
