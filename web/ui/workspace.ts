// A project as it is being edited: its files, the one on show, and the fixes made across them.
import type { Edit, Place, Report } from "../engine/report.ts";
import { Editor, type EditorListener } from "./editor/editor.ts";
import { isNotebook, isWithin, type Sources, type Spot, startOf, textOf } from "./project.ts";

/** A project of no more files than this has a tab for each from the start. */
const FEW = 6;

export interface WorkspaceListener extends Omit<EditorListener, "onChange"> {
  /** The user has changed the files. */
  onEdit(): void;
  /** Another file is on show, or the tabs are different. */
  onShow(): void;
}

export class Workspace {
  sources: Sources = { entry: "", files: new Map(), opened: new Map() };
  shown = "";
  /** The paths that have a tab. */
  tabs: string[] = [];
  /** The file that was last removed, until it is put back or its name is taken. */
  removed: { path: string; content: string | Uint8Array } | undefined;
  readonly editor: Editor;
  readonly #listener: WorkspaceListener;
  #marked: Report | undefined;
  /** Set during a batch of changes, which count as one edit or as none. */
  #isQuiet = false;

  constructor(listener: WorkspaceListener) {
    this.#listener = listener;
    this.editor = new Editor({
      ...listener,
      onChange: (path, text) => this.#change(new Map(this.sources.files).set(path, text)),
    });
  }

  /** Starts afresh. The first `hidden` characters of the program are out of sight. */
  open({ entry, files, opened, folder }: Sources, hidden = 0): void {
    this.sources = { entry, files, opened, folder };
    this.tabs = [...new Set([entry, ...(files.size <= FEW ? files.keys() : [])])];
    this.removed = undefined;
    this.editor.keepOnly(() => false);
    this.editor.load(entry, textOf(this.sources, entry), { hidden, prose: this.#prose(entry) });
    this.show(entry);
  }

  /** Takes another version of the same project. Each file's change can be undone. */
  update({ entry, files, opened, folder }: Sources): void {
    const isText = (path: string) => typeof files.get(path) === "string";
    const added = [...files.keys()].filter((path) => !this.sources.files.has(path));
    this.#quietly(() => {
      for (const [path, text] of files)
        if (typeof text === "string" && this.editor.has(path)) this.editor.replace(path, text);
    });
    this.editor.keepOnly(isText);
    this.sources = { entry, files, opened, folder };
    const tabs = new Set([entry, ...this.tabs, ...(added.length <= FEW ? added : [])]);
    this.tabs = [...tabs].filter((path) => files.has(path));
    if (this.removed && files.has(this.removed.path)) this.removed = undefined;
    this.show(files.has(this.shown) ? this.shown : entry);
  }

  show(path: string): void {
    this.shown = path;
    if (!this.tabs.includes(path)) this.tabs = [...this.tabs, path];
    if (this.#load(path)) this.editor.show(path);
    this.#marked = undefined;
    this.#listener.onShow();
  }

  closeTab(path: string): void {
    this.tabs = this.tabs.filter((other) => other !== path);
    this.show(this.shown === path ? this.sources.entry : this.shown);
  }

  /** Makes an empty file, or gives the reason why not. */
  add(path: string): string | undefined {
    if (!isWithin(path)) return "Give a path within the project, such as lib/model.py.";
    const clashes = (other: string) =>
      `${other}/`.startsWith(`${path}/`) || path.startsWith(`${other}/`);
    const taken = [...this.sources.files.keys()].find(clashes);
    if (taken) return `There is already a ${taken}.`;
    if (this.removed?.path === path) this.removed = undefined;
    this.#change(new Map(this.sources.files).set(path, ""));
    this.show(path);
    return undefined;
  }

  remove(path: string): void {
    const files = new Map(this.sources.files);
    this.removed = { path, content: files.get(path) ?? "" };
    files.delete(path);
    this.editor.keepOnly((other) => other !== path);
    this.#change(files);
    this.closeTab(path);
  }

  putBack(): void {
    if (!this.removed) return;
    const { path, content } = this.removed;
    this.removed = undefined;
    this.#change(new Map(this.sources.files).set(path, content));
    this.show(path);
  }

  choose(entry: string): void {
    this.sources = { ...this.sources, entry };
    this.show(entry);
    this.#listener.onEdit();
  }

  /** Makes edits in any files, and shows one of those. */
  apply(edits: Edit[]): void {
    const paths = [...new Set(edits.map(({ file }) => file))];
    if (paths[0] && !paths.includes(this.shown)) this.show(paths[0]);
    this.#quietly(() => {
      for (const path of paths.filter((one) => this.#load(one))) {
        const own = edits.filter(({ file }) => file === path);
        this.editor.apply(path, own);
      }
    });
    this.#listener.onEdit();
  }

  /** Takes every file back to the text that it had. */
  undoTo({ files }: Sources): void {
    this.#quietly(() => {
      for (const [path, text] of files) {
        const differs = typeof text === "string" && text !== this.sources.files.get(path);
        if (differs && this.#load(path)) this.editor.undoTo(path, text);
      }
    });
    this.#listener.onEdit();
  }

  reveal({ file, from, to }: Spot): void {
    if (!this.sources.files.has(file)) return;
    this.show(file);
    this.editor.reveal(from, to);
  }

  revealLine(file: string, line: number): void {
    this.reveal(startOf(this.sources, file, line));
  }

  light(places: Place[]): void {
    this.editor.light(places.filter(({ file }) => file === this.shown).map(({ line }) => line));
  }

  /** `report` must be of the present text. */
  mark(report: Report): void {
    if (report === this.#marked) return;
    this.#marked = report;
    this.editor.mark(report);
  }

  /** Adds a file to the editor, unless it is data. */
  #load(path: string): boolean {
    const text = this.sources.files.get(path);
    if (typeof text !== "string") return false;
    if (!this.editor.has(path)) this.editor.load(path, text, { prose: this.#prose(path) });
    return true;
  }

  /** A notebook that came in a link has its cells, and none of its Markdown. */
  #prose(path: string): string[] | undefined {
    return isNotebook(path) ? (this.sources.opened.get(path)?.prose ?? []) : undefined;
  }

  #change(files: Sources["files"]): void {
    this.sources = { ...this.sources, files };
    if (!this.#isQuiet) this.#listener.onEdit();
  }

  #quietly(change: () => void): void {
    this.#isQuiet = true;
    try {
      change();
    } finally {
      this.#isQuiet = false;
    }
  }
}
