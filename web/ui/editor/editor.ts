// The Python editor: CodeMirror, with a text and an undo history for each file.
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
  undo,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { Compartment, EditorState, type Transaction } from "@codemirror/state";
import {
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import type { Edit, Report } from "../../engine/report.ts";
import { difference } from "../difference.ts";
import { cells } from "./cells.ts";
import { apiCompletion, type NameSource } from "./completion.ts";
import { hiddenEnd, hideStart } from "./hidden.ts";
import { lightLines, marksFor, reportMarks } from "./marks.ts";
import { editorTheme } from "./theme.ts";
import { wrapping } from "./wrapping.ts";

export interface EditorListener {
  onChange(path: string, text: string): void;
  /** The pointer or the cursor has come to this line, or has left the text. */
  onLine(line: number | undefined): void;
  namesIn: NameSource;
}

interface Form {
  /** How much of the text's start is out of sight. */
  hidden?: number;
  /** For a notebook, the Markdown around its cells. */
  prose?: string[];
}

export class Editor {
  readonly dom = document.createElement("div");
  /** CodeMirror puts its styles in the root that it is made in, so that must not be the page. */
  readonly #view = new EditorView({ parent: this.dom.attachShadow({ mode: "open" }) });
  readonly #lock = new Compartment();
  readonly #listener: EditorListener;
  /** The files that are not on show. The view has the state of the one that is. */
  readonly #aside = new Map<string, EditorState>();
  #shown: string | undefined;

  constructor(listener: EditorListener) {
    this.#listener = listener;
    this.dom.className = "editor";
  }

  has(path: string): boolean {
    return path === this.#shown || this.#aside.has(path);
  }

  hiddenIn(path: string): number {
    return this.#stateOf(path).field(hiddenEnd);
  }

  set readOnly(value: boolean) {
    if (value === this.#view.state.readOnly) return;
    this.#view.dispatch({ effects: this.#lock.reconfigure(EditorState.readOnly.of(value)) });
  }

  keepOnly(isKept: (path: string) => boolean): void {
    for (const path of this.#aside.keys()) if (!isKept(path)) this.#aside.delete(path);
    if (this.#shown !== undefined && !isKept(this.#shown)) this.#shown = undefined;
  }

  show(path: string): void {
    if (path === this.#shown) return;
    const { state } = this.#view;
    if (this.#shown !== undefined) this.#aside.set(this.#shown, state);
    this.#view.setState(this.#stateOf(path));
    this.#aside.delete(path);
    this.#shown = path;
    this.readOnly = state.readOnly;
    this.#view.scrollDOM.scrollTop = 0;
    this.#scrollTo(this.#view.state.selection.main.head);
  }

  /** Adds a file. */
  load(path: string, text: string, { hidden = 0, prose }: Form): void {
    const extensions = [
      this.#lock.of([]),
      hideStart(hidden),
      prose ? cells(prose) : [],
      lineNumbers(),
      reportMarks,
      history(),
      pythonLanguage,
      apiCompletion(this.#listener.namesIn),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      highlightSpecialChars(),
      editorTheme,
      wrapping,
      placeholder("Paste a TensorFlow program here."),
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      EditorView.contentAttributes.of({
        "aria-label": "Python program. Tab indents; press Escape and then Tab to leave.",
        tabindex: "0",
      }),
      EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
        if (docChanged) this.#listener.onChange(path, state.doc.toString());
        else if (selectionSet)
          this.#listener.onLine(state.doc.lineAt(state.selection.main.head).number);
      }),
      EditorView.domEventObservers({
        mousemove: ({ clientY }, view) => {
          const { from } = view.lineBlockAtHeight(clientY - view.documentTop);
          this.#listener.onLine(view.state.doc.lineAt(from).number);
        },
        mouseleave: () => this.#listener.onLine(undefined),
      }),
      // A dropped file is opened by the page, and not pasted into the text.
      EditorView.domEventHandlers({
        drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length),
      }),
    ];
    const selection = { anchor: hidden };
    this.#aside.set(path, EditorState.create({ doc: text, selection, extensions }));
  }

  /** Makes the edits as one step of the undo history. They may reach into the hidden text. */
  apply(path: string, edits: Pick<Edit, "from" | "to" | "text">[]): void {
    const state = this.#stateOf(path);
    const changes = state.changes(edits.map(({ from, to, text }) => ({ from, to, insert: text })));
    const annotations = isolateHistory.of("full");
    this.#dispatch(path, [state.update({ changes, filter: false, annotations })]);
    if (path === this.#shown) this.#scrollTo(changes.mapPos(edits[0]?.from ?? 0));
  }

  /** Keeps the common prefix and suffix, so that the cursor stays in place. */
  replace(path: string, text: string): void {
    const old = this.#stateOf(path).doc.toString();
    if (old !== text) this.apply(path, [difference(old, text)]);
  }

  /** Goes back through the file's own history where it can, so that Redo goes forward again. */
  undoTo(path: string, text: string): void {
    const steps: Transaction[] = [];
    const dispatch = (step: Transaction) => void steps.push(step);
    const now = () => steps.at(-1)?.state ?? this.#stateOf(path);
    while (now().doc.toString() !== text) {
      if (undo({ state: now(), dispatch })) continue;
      this.replace(path, text);
      return;
    }
    this.#dispatch(path, steps);
  }

  mark(report: Report): void {
    this.#view.dispatch(...marksFor(this.#view, report, this.#shown));
  }

  light(lines: number[]): void {
    this.#view.dispatch({ effects: lightLines.of(lines) });
  }

  reveal(from: number, to: number): void {
    const { length } = this.#view.state.doc;
    const selection = { anchor: Math.min(from, length), head: Math.min(to, length) };
    this.#view.dispatch({ selection, scrollIntoView: true });
    this.#view.focus();
  }

  #stateOf(path: string): EditorState {
    return this.#aside.get(path) ?? this.#view.state;
  }

  #dispatch(path: string, steps: Transaction[]): void {
    const state = steps.at(-1)?.state;
    if (path === this.#shown) {
      this.#view.dispatch(steps);
    } else if (state) {
      this.#aside.set(path, state);
      this.#listener.onChange(path, state.doc.toString());
    }
  }

  /** CodeMirror's own way would scroll the page too, away from the button that was pressed. */
  #scrollTo(position: number): void {
    const { scrollDOM } = this.#view;
    const { top } = this.#view.lineBlockAt(position);
    const offset = top - scrollDOM.scrollTop;
    if (offset < 0 || offset > scrollDOM.clientHeight * 0.75)
      scrollDOM.scrollTop = top - scrollDOM.clientHeight / 4;
  }
}
