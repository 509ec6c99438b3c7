// Keeps the first lines of the text out of sight and out of reach: an embed's set-up code. They
// stay in the document, so the lines and offsets of a report need no translation.
import { EditorSelection, EditorState, type Extension, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** Where the visible text starts. */
export const hiddenEnd = StateField.define<number>({
  create: () => 0,
  update: (end, { changes }) => changes.mapPos(end, -1),
});

/** `length` takes in the line break that ends the hidden text. */
export function hideStart(length: number): Extension {
  return [
    hiddenEnd.init(() => length),
    EditorView.decorations.from(hiddenEnd, (end) =>
      Decoration.set(end > 1 ? Decoration.replace({ block: true }).range(0, end - 1) : []),
    ),
    EditorState.transactionFilter.of((transaction) => {
      const { startState, changes, newSelection } = transaction;
      const end = startState.field(hiddenEnd);
      if (end > 0 && changes.touchesRange(0, end - 1)) return [];
      const { anchor, head, from } = newSelection.main;
      if (from >= end) return transaction;
      const selection = EditorSelection.single(Math.max(anchor, end), Math.max(head, end));
      return [transaction, { selection, sequential: true }];
    }),
  ];
}
