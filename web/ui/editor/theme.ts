// The editor's look. Its colours are the playground's, so it follows light and dark by itself.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const chrome = EditorView.theme({
  "&": {
    height: "100%",
    minHeight: "var(--editor-least)",
    maxHeight: "var(--editor-most)",
    fontSize: "var(--code-size)",
    color: "var(--ink)",
  },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "22px" },
  ".cm-content": { padding: "12px 0", caretColor: "var(--ink)" },
  ".cm-line": {
    padding: "0 12px 0 calc(10px + var(--hang, 0px))",
    textIndent: "calc(-1 * var(--hang, 0px))",
  },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 4px 0 12px", fontSize: "12px" },
  ".costs": { width: "var(--costs-width)" },
  ".costs .cm-gutterElement": { padding: "2px 6px 0 4px" },
  ".cost": {
    display: "flex",
    justifyContent: "space-between",
    padding: "0 5px",
    borderRadius: "5px",
    font: "500 10.5px / 18px var(--sans)",
    whiteSpace: "nowrap",
    color: "var(--ink)",
    background: "color-mix(in oklab, var(--hot-fill) calc(var(--heat) * 100%), var(--sunken))",
  },
  ".nodes": { fontWeight: "700" },
  ".bytes": { display: "var(--bytes-display)" },
  ".guilty": { background: "var(--hot-wash)", boxShadow: "inset 3px 0 var(--hot)" },
  ".lit": { background: "var(--accent-wash)", boxShadow: "inset 3px 0 var(--accent)" },
  ".failed": { background: "var(--bad-wash)", boxShadow: "inset 3px 0 var(--bad)" },
  ".cell": {
    background: "var(--ground)",
    boxShadow: "inset 0 1px var(--line)",
    "& span": { fontStyle: "normal" },
  },
  ".markdown": {
    padding: "8px 12px 8px 10px",
    font: "13px / 1.5 var(--sans)",
    whiteSpace: "pre-wrap",
    boxShadow: "inset 0 1px var(--line)",
  },
  ".cm-tooltip, .cm-panels": {
    background: "var(--surface)",
    color: "var(--ink)",
    border: "1px solid var(--line)",
    fontFamily: "var(--sans)",
  },
  ".cm-tooltip": { borderRadius: "6px", boxShadow: "var(--shadow)", overflow: "hidden" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": {
    fontFamily: "var(--mono)",
    "& > li": { padding: "3px 8px" },
    "& > li[aria-selected]": { background: "var(--accent)", color: "var(--on-accent)" },
  },
  // CodeMirror's own underline is an image, which a page's security policy may forbid.
  ".cm-lintRange": {
    backgroundImage: "none",
    textDecoration: "underline wavy var(--muted) 1px",
    textDecorationSkipInk: "none",
    textUnderlineOffset: "4px",
  },
  ".cm-lintRange-warning": { textDecorationColor: "var(--hot)" },
  ".cm-lintRange-error": { textDecorationColor: "var(--bad)" },
  ".cm-diagnostic": { maxWidth: "min(480px, 80vw)", padding: "6px 10px" },
  // It is a block of its own, which would take the line's hanging indent a second time.
  ".cm-placeholder": { color: "var(--muted)", textIndent: "0" },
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
