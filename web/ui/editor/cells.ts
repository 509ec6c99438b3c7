// Sets a notebook's source out as cells: a rule above each, and its Markdown between them.
import { type Extension, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { cellNumber } from "../../engine/notebook.ts";

class Prose extends WidgetType {
  constructor(readonly text: string) {
    super();
  }

  override eq(other: Prose): boolean {
    return other.text === this.text;
  }

  override toDOM(): HTMLElement {
    const { text: textContent } = this;
    return Object.assign(document.createElement("div"), { className: "markdown", textContent });
  }
}

const HEAD = Decoration.line({ class: "cell" });

/** `prose` has the Markdown above each code cell, and then what follows the last. */
export function cells(prose: string[]): Extension {
  const decorate = (doc: Text): DecorationSet => {
    const block = (text: string | undefined, at: number, side: number) =>
      text ? [Decoration.widget({ widget: new Prose(text), block: true, side }).range(at)] : [];
    const marks = block(prose.at(-1), doc.length, 1);
    let from = 0;
    for (const line of doc.iterLines()) {
      const cell = cellNumber(line);
      if (cell) marks.push(HEAD.range(from));
      if (cell && cell < prose.length) marks.push(...block(prose[cell - 1], from, -1));
      from += line.length + 1;
    }
    return Decoration.set(marks, true);
  };
  return StateField.define<DecorationSet>({
    create: ({ doc }) => decorate(doc),
    update: (marks, { docChanged, newDoc }) => (docChanged ? decorate(newDoc) : marks),
    provide: (field) => EditorView.decorations.from(field),
  });
}
