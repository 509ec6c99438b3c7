// The Python editor: CodeMirror, with the few things that the playground asks of it.
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { Compartment, EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import type { Edit, Location, Report } from "../../engine/report.ts";
import { apiCompletion, type NameSource } from "./completion.ts";
import { hiddenEnd, hideStart } from "./hidden.ts";
import { lightLines, marksFor, reportMarks } from "./marks.ts";
import { editorTheme } from "./theme.ts";
import { wrapping } from "./wrapping.ts";

export interface EditorListener {
  onChange(): void;
  onRun(): void;
  /** The pointer or the cursor has come to this line, or has left the text. */
  onLine(line: number | undefined): void;
  namesIn: NameSource;
}

export class Editor {
  readonly dom = document.createElement("div");
  /** CodeMirror puts its styles in the root that it is made in, so that must not be the page. */
  readonly #view = new EditorView({ parent: this.dom.attachShadow({ mode: "open" }) });
  readonly #lock = new Compartment();
  readonly #listener: EditorListener;

  constructor(listener: EditorListener) {
    this.#listener = listener;
    this.dom.className = "editor";
    this.open("", "");
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  get visibleText(): string {
    return this.#view.state.sliceDoc(this.#view.state.field(hiddenEnd));
  }

  set readOnly(value: boolean) {
    if (value === this.#view.state.readOnly) return;
    this.#view.dispatch({ effects: this.#lock.reconfigure(EditorState.readOnly.of(value)) });
  }

  /** Shows another program, with an undo history of its own. */
  open(text: string, hidden: string): void {
    const run = () => {
      this.#listener.onRun();
      return true;
    };
    const extensions = [
      this.#lock.of(EditorState.readOnly.of(this.#view.state.readOnly)),
      hideStart(hidden.length),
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
      keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      EditorView.contentAttributes.of({
        "aria-label": "Python program. Tab indents; press Escape and then Tab to leave.",
        tabindex: "0",
      }),
      EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
        if (docChanged) this.#listener.onChange();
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
    const selection = { anchor: hidden.length };
    this.#view.setState(EditorState.create({ doc: hidden + text, selection, extensions }));
  }

  /** Makes the edits as one step of the undo history. They may reach into the hidden text. */
  apply(edits: Pick<Edit, "from" | "to" | "text">[]): void {
    const changes = this.#view.state.changes(
      edits.map(({ from, to, text }) => ({ from, to, insert: text })),
    );
    this.#view.dispatch({ changes, filter: false, annotations: isolateHistory.of("full") });
    this.#scrollTo(changes.mapPos(edits[0]?.from ?? 0));
  }

  /** Leaves alone what the two texts start with, so that what is hidden stays so. */
  replace(text: string): void {
    const old = this.text;
    let from = 0;
    while (from < old.length && old[from] === text[from]) from++;
    from = this.#view.state.doc.lineAt(from).from;
    this.apply([{ from, to: old.length, text: text.slice(from) }]);
  }

  mark(report: Report): void {
    this.#view.dispatch(...marksFor(this.#view, report));
  }

  light(lines: number[]): void {
    this.#view.dispatch({ effects: lightLines.of(lines) });
  }

  reveal({ from, to }: Location): void {
    const { length } = this.#view.state.doc;
    const selection = { anchor: Math.min(from, length), head: Math.min(to, length) };
    this.#view.dispatch({ selection, scrollIntoView: true });
    this.#view.focus();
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
