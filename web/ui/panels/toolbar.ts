// Run and Stop, the choice of mode and backend, and a line that says what really ran.
import { html, nothing, type TemplateResult } from "lit";
import type { Report } from "../../engine/report.ts";
import { formatBytes, formatSeconds, plural } from "../../engine/units.ts";
import { isTheirError } from "../blame.ts";
import type { Run } from "../runner.ts";

export type ModeChoice = "auto" | "1" | "2";
export type BackendChoice = "auto" | Report["backend"];

interface Choices {
  tf: ModeChoice;
  backend: BackendChoice;
  /** The latest report, which says what "auto" came to. */
  ran: Report | undefined;
  choose(choice: { tf: ModeChoice } | { backend: BackendChoice }): void;
}

export interface Toolbar {
  busy: boolean;
  run(): void;
  stop(): void;
  choices: Choices | undefined;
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
  inForce: T | undefined,
  choose: (value: T) => void,
): TemplateResult {
  const values = (Object.keys(names) as T[]).sort((a, b) => +(b === "auto") - +(a === "auto"));
  const name = (value: T) =>
    value === "auto" && chosen === value && inForce ? `Auto: ${names[inForce]}` : names[value];
  return html`<label>
    <span>${label}</span>
    <select @change=${(event: Event) => choose((event.target as HTMLSelectElement).value as T)}>
      ${values.map((v) => html`<option value=${v} .selected=${v === chosen}>${name(v)}</option>`)}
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

function statusText(run: Run | undefined): string {
  if (!run) return "Ready.";
  if (run.phase !== "done")
    return run.isStopped && run.phase !== "analysing" ? "Stopping…" : PHASES[run.phase];
  if (run.failure || !run.report) return run.failure ?? "Stopped.";
  const { ending, seconds, mode, modeReason, basis } = run.report;
  const version = `TensorFlow ${mode === "tf1" ? 1 : 2}.x (${modeReason})`;
  if (basis === "recorded") return `This ${modeReason}. Edit it to run it here.`;
  if (basis === "sketch") return `Sketched, since it cannot run here · ${version}`;
  const ended =
    ending === "failed" && !isTheirError(run.report) ? "Ended early, after" : ENDINGS[ending];
  return `${ended} ${formatSeconds(seconds)} on ${whereItRan(run.report)} · ${version}`;
}

export function statusLine(run: Run | undefined): TemplateResult {
  return html`<p class="status" role="status" data-phase=${run?.phase ?? "idle"}>${statusText(run)}</p>`;
}

function selectors({ tf, backend, ran, choose }: Choices): TemplateResult {
  const mode = ran && (ran.mode === "tf1" ? "1" : "2");
  return html`<div class="choices">
    ${selector("TensorFlow", MODES, tf, mode, (tf) => choose({ tf }))}
    ${selector("Backend", BACKENDS, backend, ran?.backend, (backend) => choose({ backend }))}
  </div>`;
}

export function toolbar({ busy, run, stop, choices }: Toolbar): TemplateResult {
  return html`<div class="toolbar">
    <button class="primary" title="Ctrl+Enter" @click=${run}>
      <svg viewBox="0 0 10 10" aria-hidden="true"><path d="M1.5 .5v9L9.5 5z" /></svg>Run
    </button>
    <button class="stop" aria-label="Stop" aria-disabled=${!busy} @click=${stop}>
      <svg viewBox="0 0 10 10" aria-hidden="true"><rect x="1" y="1" width="8" height="8" rx="1" /></svg><span>Stop</span>
    </button>
    <slot name="actions"></slot>
    ${choices ? selectors(choices) : nothing}
  </div>`;
}
