// The editor's look. Its colours are the playground's, so it follows light and dark by itself.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const chrome = EditorView.theme({
  "&": { height: "100%", fontSize: "13.5px", color: "var(--ink)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.65" },
  ".cm-content": { padding: "12px 0", caretColor: "var(--ink)" },
  ".cm-line": { padding: "0 16px 0 10px" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 4px 0 12px" },
  ".costs .cm-gutterElement": { width: "46px", padding: "0 2px", textAlign: "right" },
  ".costs": { width: "46px" },
  ".cost": {
    padding: "1px 5px",
    borderRadius: "4px",
    fontSize: "11px",
    color: "var(--ink)",
    background: "color-mix(in oklab, var(--hot-fill) calc(var(--heat) * 100%), var(--sunken))",
  },
  ".guilty": { background: "var(--hot-wash)", boxShadow: "inset 3px 0 var(--hot)" },
  ".lit": { outline: "2px solid var(--accent)", outlineOffset: "-2px" },
  ".failed": { background: "var(--bad-wash)", boxShadow: "inset 3px 0 var(--bad)" },
  ".cm-tooltip, .cm-panels": {
    background: "var(--surface)",
    color: "var(--ink)",
    border: "1px solid var(--line)",
    fontFamily: "var(--sans)",
  },
  ".cm-diagnostic": { maxWidth: "min(32rem, 80vw)" },
  ".cm-placeholder": { color: "var(--muted)" },
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "var(--syntax-keyword)" },
  { tag: tags.string, color: "var(--syntax-string)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--syntax-number)" },
  {
    tag: [tags.function(tags.propertyName), tags.function(tags.variableName)],
    color: "var(--syntax-call)",
  },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

export const editorTheme: Extension = [chrome, syntaxHighlighting(colours)];
