// Reads a program from the code blocks inside an embed, whatever markup a site's generator has
// added.

export interface Markup {
  source: string;
  /** The program's path among the modules, if it has one. */
  file: string | undefined;
  /** The hidden set-up code. It ends in a line break, unless it is empty. */
  setup: string;
  modules: Record<string, string>;
  /** The calls that run after the program, where its author has written them. */
  example: string | undefined;
}

/** Without line numbers, and without the margin that the page's HTML may give every line. */
function codeIn(block: Element): string {
  const copy = block.cloneNode(true) as Element;
  for (const other of copy.querySelectorAll(".linenos, .lineno, button, [hidden]")) other.remove();
  for (const lineBreak of copy.querySelectorAll("br")) lineBreak.replaceWith("\n");
  const lines = copy.textContent
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const margin = indents.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  return indents.length > 0 ? lines.map((line) => `${line.slice(margin)}\n`).join("") : "";
}

/** In a file that is not Python, every space and blank line may be data. */
function fileIn(block: HTMLElement): string {
  return /\.(py|ipynb)$/i.test(block.dataset.file ?? "") ? codeIn(block) : block.textContent;
}

export function readMarkup(host: Element): Markup {
  const all = (selector: string) => [...host.querySelectorAll<HTMLElement>(selector)];
  // Where line numbers have a block of their own, it comes first.
  const shown = all("pre:not([data-setup], [data-file], [data-example])").at(-1) ?? host;
  return {
    source: codeIn(shown),
    file: shown.getAttribute("data-name") || undefined,
    setup: all("[data-setup]").map(codeIn).join(""),
    modules: Object.fromEntries(all("[data-file]").map((pre) => [pre.dataset.file, fileIn(pre)])),
    example: all("[data-example]").map(codeIn).at(0),
  };
}
