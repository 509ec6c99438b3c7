// The History dialog: a slot's versions, each of which can be read, restored or deleted.
import { html, nothing, render, type TemplateResult } from "lit";
import { download } from "../ui/download.ts";
import { projectOf } from "../ui/project.ts";
import type { Slot, Version } from "./store.ts";
import { type Draft, parseDraft, readable } from "./stored.ts";

export interface HistoryActions {
  restore(text: string): void;
  /** Set where the whole slot may be deleted. */
  clear?(): void;
}

/** A version is restored whole. This is only how much of it the dialog lays out. */
const MOST_SHOWN = 20_000;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

const dialog = document.createElement("dialog");
dialog.id = "versions";
dialog.ariaLabel = "History";
dialog.setAttribute("closedby", "any");
document.body.append(dialog);

/** Each file's text by its path. An attached file has a placeholder. */
function filesOf(draft: Draft | undefined): Map<string, string> {
  if (!draft) return new Map();
  const kept = Object.keys(draft.attached ?? {}).filter((path) => !draft.removed?.includes(path));
  const files = new Map(kept.map((path) => [path, "(as it was opened)"]));
  for (const [path, text] of projectOf(draft).files) files.set(path, String(text));
  return files;
}

/** With several files, shows only those that differ from the latest version. */
function preview(draft: Draft, latest: Draft | undefined): string {
  const [own, newest] = [filesOf(draft), filesOf(latest)];
  const paths = [...new Set([...own.keys(), ...newest.keys()])];
  const changed = paths.filter((path) => own.get(path) !== newest.get(path));
  if (paths.length === 1 || changed.length === 0) return draft.source;
  return changed.map((path) => `# ${path}\n${own.get(path) ?? "(not in this version)"}`).join("\n");
}

function row(version: Version, slot: Slot, actions: HistoryActions): TemplateResult {
  const { time, text } = version;
  const draft = readable(parseDraft, text);
  const shown = draft ? preview(draft, readable(parseDraft, slot.text)) : text;
  const restore = () => {
    dialog.close();
    actions.restore(text);
  };
  const forget = () => {
    slot.forget(version);
    draw(slot, actions);
  };
  const others = html`
    <button class="quiet" @click=${forget}>Delete</button>
    ${
      draft
        ? html`<button @click=${restore}>Restore</button>`
        : html`<button @click=${() => download("draft.json", text)}>Save as a file</button>`
    }`;
  return html`<li>
    <header>
      <span><b>${WHEN.format(time)}</b>${draft ? "" : " · cannot be read"}</span>
      ${text === slot.text && draft ? html`<span>The latest</span>` : others}
    </header>
    <pre tabindex="0">${shown.slice(0, MOST_SHOWN)}</pre>
  </li>`;
}

function draw(slot: Slot | undefined, actions: HistoryActions): void {
  const { text: latest = null } = slot ?? {};
  const stored = slot?.versions() ?? [];
  // A text that this store did not write has no version until it is replaced.
  const all =
    latest === null || stored.some(({ text }) => text === latest)
      ? stored
      : [{ key: "", time: Date.now(), text: latest }, ...stored];
  const versions = all.filter(({ text }, i) => all.findIndex((v) => v.text === text) === i);
  const clear = () => {
    if (!confirm("Delete this project and its history from this browser?")) return;
    dialog.close();
    actions.clear?.();
  };
  render(
    html`<form method="dialog">
        <h2>History</h2>
        <button class="quiet" aria-label="Close">
          <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="m4 4 8 8M12 4l-8 8" /></svg>
        </button>
      </form>
      <p>${versions.length > 0 ? "Kept in this browser, from every tab. Restoring one keeps what it replaces." : "Nothing of this program has been stored yet."}</p>
      <ol>${slot && versions.map((version) => row(version, slot, actions))}</ol>
      ${actions.clear ? html`<button @click=${clear}>Delete this project</button>` : nothing}`,
    dialog,
  );
}

export function showHistory(slot: Slot | undefined, actions: HistoryActions): void {
  draw(slot, actions);
  dialog.showModal();
}
