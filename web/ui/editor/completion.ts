// Completion after `tf.` and `np.`, from the names that the engine says it supports.
import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

export type NameSource = (namespace: string) => Promise<string[]>;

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
  return autocompletion({ override: [complete], icons: false });
}
