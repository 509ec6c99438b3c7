// The Python editor: CodeMirror, with the few things that the playground asks of it.
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { type ChangeSpec, EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import type { Edit, Location, Report } from "../../engine/report.ts";
import { apiCompletion, type NameSource } from "./completion.ts";
import { lightLines, marksFor, reportMarks } from "./marks.ts";
import { editorTheme } from "./theme.ts";

export interface EditorListener {
  onChange(): void;
  onRun(): void;
  /** The pointer or the cursor has come to this line, or has left the text. */
  onLine(line: number | undefined): void;
  namesIn: NameSource;
}

export class Editor {
  readonly #view = new EditorView();
  readonly #listener: EditorListener;

  constructor(listener: EditorListener) {
    this.#listener = listener;
    this.open("");
  }

  get dom(): HTMLElement {
    return this.#view.dom;
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** CodeMirror must know the shadow root that it is in, to style and measure itself. */
  setRoot(root: ShadowRoot): void {
    this.#view.setRoot(root);
  }

  /** Shows another program, with an undo history of its own. */
  open(doc: string): void {
    const run = () => {
      this.#listener.onRun();
      return true;
    };
    const extensions = [
      lineNumbers(),
      reportMarks,
      history(),
      python(),
      apiCompletion(this.#listener.namesIn),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      highlightSpecialChars(),
      editorTheme,
      EditorView.lineWrapping,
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
    this.#view.setState(EditorState.create({ doc, extensions }));
  }

  /** Makes the edits as one step of the undo history. */
  apply(edits: Pick<Edit, "from" | "to" | "text">[]): void {
    const changes: ChangeSpec = edits.map(({ from, to, text }) => ({ from, to, insert: text }));
    this.#view.dispatch({
      changes,
      annotations: isolateHistory.of("full"),
      effects: EditorView.scrollIntoView(
        this.#view.state.changes(changes).mapPos(edits[0]?.from ?? 0),
      ),
    });
  }

  replace(text: string): void {
    this.apply([{ from: 0, to: this.#view.state.doc.length, text }]);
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
}
