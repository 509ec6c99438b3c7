// Wraps long lines with a hanging indent, since in Python a row at the margin would end the block.
import { countColumn, type Extension } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** Deeper than this, a hanging indent would leave a phone no room for the rest of the line. */
const DEEPEST = 12;
/** Otherwise a long first word moves to the next row, and seems to be indented further. */
const UNBROKEN = Decoration.mark({ attributes: { style: "white-space: pre" } });

function hangingIndents({ state, viewport }: EditorView): DecorationSet {
  const marks = [];
  for (let at = viewport.from; at <= viewport.to; ) {
    const { from, to, text } = state.doc.lineAt(at);
    const start = Math.max(0, text.search(/\S/));
    const indent = countColumn(text, state.tabSize, start);
    // A whole number of tab stops, or the line's own tabs would move.
    const hang = Math.min(DEEPEST, (Math.ceil(indent / state.tabSize) + 1) * state.tabSize);
    marks.push(Decoration.line({ attributes: { style: `--hang: ${hang}ch` } }).range(from));
    if (start > 0) marks.push(UNBROKEN.range(from, from + start));
    at = to + 1;
  }
  return Decoration.set(marks, true);
}

export const wrapping: Extension = [
  EditorView.lineWrapping,
  EditorView.decorations.of(hangingIndents),
];
