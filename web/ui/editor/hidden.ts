// Keeps the first lines of the text out of sight and out of reach: an embed's set-up code. They
// stay in the document, so the lines and offsets of a report need no translation.
import { invertedEffects } from "@codemirror/commands";
import {
  EditorSelection,
  EditorState,
  type Extension,
  StateEffect,
  StateField,
} from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** A fix may reach across the boundary, and undoing it must put that back too. */
const restoreEnd = StateEffect.define<number>({ map: (end, changes) => changes.mapPos(end, -1) });

/** Where the visible text starts. */
export const hiddenEnd = StateField.define<number>({
  create: () => 0,
  update: (end, { changes, effects }) =>
    effects.findLast((effect) => effect.is(restoreEnd))?.value ?? changes.mapPos(end, -1),
});

/** `length` takes in the line break that ends the hidden text. */
export function hideStart(length: number): Extension {
  return [
    hiddenEnd.init(() => length),
    invertedEffects.of(({ startState, changes }) => {
      const end = startState.field(hiddenEnd);
      return end > 0 && changes.touchesRange(0, end - 1) ? [restoreEnd.of(end)] : [];
    }),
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
