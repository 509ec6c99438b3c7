// The editor among its files: their tabs, and the tree in which they are added, removed and chosen.
import { html, nothing, type TemplateResult } from "lit";
import { formatBytes } from "../engine/units.ts";
import { isScript, nameOf } from "./project.ts";
import type { Workspace } from "./workspace.ts";

export interface Files {
  workspace: Workspace;
  /** The files that a finding blames. */
  guilty: Set<string>;
  /** Set where the user may add and remove files, and choose the one to run. */
  tree: { isOpen: boolean; toggle(): void } | undefined;
}

const icon = (path: string): TemplateResult =>
  html`<svg viewBox="0 0 12 12" aria-hidden="true"><path d=${path} /></svg>`;
const PLAY = icon("M3 2v8l7-4z");
const CROSS = icon("m3 3 6 6M9 3 3 9");
const LIST = icon("M1 2.5h10M4 6h7M4 9.5h7");

function fileButton(path: string, label: string, { workspace, guilty }: Files): TemplateResult {
  const { entry, files } = workspace.sources;
  const runs = path === entry && files.size > 1;
  return html`<button
    class="name ${guilty.has(path) ? "blamed" : ""}"
    title="${path}${runs ? ", which is run" : ""}${guilty.has(path) ? ", has a finding" : ""}"
    aria-current=${path === workspace.shown}
    @click=${() => workspace.show(path)}
  >${runs ? PLAY : nothing}<span>${label}</span></button>`;
}

function tabs(panel: Files): TemplateResult {
  const { workspace, tree } = panel;
  const { entry, files } = workspace.sources;
  // With no tree, a file that had no tab could not be reached.
  const paths = tree ? workspace.tabs : [...files.keys()];
  const tab = (path: string) => {
    const isAmbiguous = paths.some((other) => other !== path && nameOf(other) === nameOf(path));
    const close = html`<button class="tool" aria-label="Close ${path}" @click=${() => workspace.closeTab(path)}>${CROSS}</button>`;
    return html`<li>
      ${fileButton(path, isAmbiguous ? path : nameOf(path), panel)}
      ${tree && path !== entry && path === workspace.shown ? close : nothing}
    </li>`;
  };
  return html`<div class="file-bar">
    ${
      tree &&
      html`<button class="quiet" aria-expanded=${tree.isOpen} @click=${tree.toggle}>
        ${LIST}${files.size > 1 ? `${files.size} files` : "Files"}
      </button>`
    }
    <ul aria-label="Open files">${paths.map(tab)}</ul>
    <slot name="bar"></slot>
  </div>`;
}

function leaf(path: string, panel: Files): TemplateResult {
  const { workspace } = panel;
  const { entry, files } = workspace.sources;
  const canRun = isScript(path) && typeof files.get(path) === "string";
  const run = html`<button class="tool" aria-label="Run ${path}" title="Run this file" @click=${() => workspace.choose(path)}>${PLAY}</button>`;
  const remove = html`<button class="tool" aria-label="Remove ${path}" title="Remove" @click=${() => workspace.remove(path)}>${CROSS}</button>`;
  return html`<li class="leaf">
    ${fileButton(path, nameOf(path), panel)} ${path === entry ? nothing : [canRun ? run : nothing, remove]}
  </li>`;
}

/** `paths` are all under `folder`. Its own folders come first. */
function branch(folder: string, paths: string[], panel: Files): TemplateResult {
  const { shown, sources } = panel.workspace;
  const folderIn = (path: string) => path.slice(0, path.indexOf("/", folder.length) + 1);
  const subfolder = (inner: string) => {
    const under = paths.filter((path) => path.startsWith(inner));
    return html`<li>
      <details ?open=${sources.files.size <= 30 || shown.startsWith(inner)}>
        <summary>${inner.slice(folder.length, -1)}</summary>
        ${branch(inner, under, panel)}
      </details>
    </li>`;
  };
  return html`<ul>
    ${[...new Set(paths.map(folderIn))].filter(Boolean).map(subfolder)}
    ${paths.filter((path) => !folderIn(path)).map((path) => leaf(path, panel))}
  </ul>`;
}

function tree(panel: Files): TemplateResult {
  const { workspace } = panel;
  const add = (event: KeyboardEvent) => {
    const field = event.target as HTMLInputElement;
    field.setCustomValidity("");
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    field.setCustomValidity(workspace.add(field.value.trim()) ?? "");
    if (!field.reportValidity()) return;
    field.value = "";
    workspace.revealLine(workspace.shown, 1);
  };
  return html`<nav class="tree" aria-label="Files">
    ${branch("", [...workspace.sources.files.keys()].sort(), panel)}
    ${
      workspace.removed &&
      html`<p class="detail">
        Removed ${workspace.removed.path}. <button class="link" @click=${() => workspace.putBack()}>Put back</button>
      </p>`
    }
    <input aria-label="New file" placeholder="New file: name.py" spellcheck="false" autocapitalize="off" @keydown=${add} />
    <slot name="files"></slot>
  </nav>`;
}

export function filesPane(panel: Files): TemplateResult {
  const { editor, sources, shown } = panel.workspace;
  const content = sources.files.get(shown);
  const data = content instanceof Uint8Array ? content : undefined;
  return html`<div class="workspace ${data ? "of-data" : ""}">
    ${panel.tree || sources.files.size > 1 ? tabs(panel) : nothing}
    ${panel.tree?.isOpen ? tree(panel) : nothing} ${editor.dom}
    ${data && html`<p class="blank">${shown} is ${formatBytes(data.length)} of data, for the program to read.</p>`}
  </div>`;
}
