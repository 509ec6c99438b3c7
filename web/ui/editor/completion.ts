// Completion after `tf.` and `np.`, from the names that the engine says it supports.
import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { type Extension, Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";

export type NameSource = (namespace: string) => Promise<string[]>;

/** A name that is already whole has nothing to complete, so Enter goes on to break the line. */
function closeIfWhole(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const typed = view.state.sliceDoc(view.state.doc.lineAt(head).from, head).match(/\.(\w+)$/)?.[1];
  if (typed && selectedCompletion(view.state)?.label === typed) closeCompletion(view);
  return false;
}

export function apiCompletion(namesIn: NameSource): Extension {
  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    const typed = context.matchBefore(/(?<![\w.])(tf|np)(\.\w+)*\.\w*/);
    const inside = syntaxTree(context.state).resolveInner(context.pos, -1).name;
    if (!typed || /Comment|String/.test(inside)) return null;
    const dot = typed.text.lastIndexOf(".");
    const names = await namesIn(typed.text.slice(0, dot));
    return {
      from: typed.from + dot + 1,
      options: names.map((label) => ({ label })),
      validFor: /^\w*$/,
    };
  }
  return [
    Prec.highest(keymap.of([{ key: "Enter", run: closeIfWhole }])),
    autocompletion({ override: [complete], icons: false }),
  ];
}
