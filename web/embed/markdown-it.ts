// A markdown-it plugin that makes an embed of each fence marked `graphloop`:
//
//     ```python graphloop autorun panels="graph output"
//
// The site's own renderer still draws the code block, which is what shows without JavaScript.

interface Token {
  info: string;
  content: string;
}

/** As much of markdown-it as is used here, so that the plugin suits any version and needs none. */
export interface MarkdownIt {
  renderer: { rules: { fence?(tokens: Token[], index: number, ...rest: unknown[]): string } };
}

export interface Options {
  /** For every embed, unless its fence says otherwise. `true` sets one that takes no value. */
  attributes?: Record<string, string | boolean>;
}

const KNOWN = [
  "panels",
  "mode",
  "backend",
  "theme",
  "readonly",
  "autorun",
  "src",
  "playground",
  "id",
];
const MARK = /(?:^|\s)graphloop(?:\s|$)/;
const ATTRIBUTE = /([^\s=]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;
const CUT = /^# ---cut---[ \t]*\n/m;

/** Braces are escaped too, since some sites pass their HTML through a template engine. */
const escaped = (text: string): string => text.replace(/[&<>"{]/g, (c) => `&#${c.charCodeAt(0)};`);

function attributesOf(text: string, defaults: Options["attributes"]): string {
  const all = { ...defaults };
  for (const [, name = "", ...values] of text.matchAll(ATTRIBUTE)) {
    if (!KNOWN.includes(name))
      throw new Error(`A graphloop fence has "${name}", which is not one of ${KNOWN.join(", ")}.`);
    const value = values.find((one) => one !== undefined);
    all[name] = value === "false" ? false : (value ?? true);
  }
  return Object.entries(all)
    .filter(([, value]) => value !== false)
    .map(([name, value]) => (value === true ? ` ${name}` : ` ${name}="${escaped(String(value))}"`))
    .join("");
}

export default function graphloop(md: MarkdownIt, { attributes }: Options = {}): void {
  const { rules } = md.renderer;
  const { fence } = rules;
  if (!fence) throw new TypeError("This markdown-it has no rule for fences.");
  rules.fence = (tokens, index, ...rest) => {
    const token = tokens[index];
    const mark = token?.info.match(MARK);
    if (!token || mark?.index === undefined) return fence(tokens, index, ...rest);

    const { info, content } = token;
    const cut = content.match(CUT);
    const setup = content.slice(0, cut?.index ?? 0);
    token.info = info.slice(0, mark.index) || "python";
    token.content = content.slice(setup.length + (cut?.[0].length ?? 0));
    const block = fence(tokens, index, ...rest);
    Object.assign(token, { info, content });

    const own = attributesOf(info.slice(mark.index + mark[0].length), attributes);
    const hidden = setup && `<pre hidden data-setup>${escaped(setup)}</pre>`;
    return `<graphloop-playground${own}>${hidden}${block}</graphloop-playground>\n`;
  };
}
