// Turns Markdown into a page of the site. Every link is relative, so the site works under any path.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser as js } from "@lezer/javascript";
import { parser as python } from "@lezer/python";
import markdownIt from "markdown-it";
import graphloop from "../../web/embed/markdown-it.ts";
import { ROOT } from "./shell.js";

export const SITE = join(ROOT, "dist", "site");
const EMBED_SCRIPT = '<script type="module" blocking="render" src="../embed.js"></script>';
const markdown = markdownIt({ highlight, typographer: true })
  .disable("replacements")
  .use(graphloop);
export const escaped = markdown.utils.escapeHtml;
export const unescaped = (/** @type {string} */ html) =>
  html.replace(/&\w+;/g, markdown.utils.unescapeAll);

/**
 * @param {string} code
 * @param {string} language
 * @returns {string}
 */
function highlight(code, language) {
  const parser = { python, js }[language];
  if (!parser) return "";
  let html = "";
  const add = (text = "\n", classes = "") => {
    html += classes ? `<span class="${classes}">${escaped(text)}</span>` : escaped(text);
  };
  highlightCode(code, parser.parse(code), classHighlighter, add, add);
  return html;
}

/**
 * On a phone a table's rows are stacked, so each cell carries its column's head.
 * @param {string} table
 * @returns {string}
 */
function withLabels(table) {
  const heads = Array.from(table.matchAll(/<th\b.*?>(.*?)<\/th>/g), ([, head = ""]) => plain(head));
  let cell = 0;
  return table.replace(/<td\b/g, () => `<td data-label="${heads[cell++ % heads.length]}"`);
}

export const plain = (/** @type {string} */ html) => html.replace(/<.*?>/g, "");

/**
 * Links to pages and into dist/site lead to the site's own files, and each heading links to itself.
 * Whatever may scroll sideways can take the focus, so that a keyboard can scroll it. A short name
 * is never broken at a hyphen.
 * @param {string} text
 * @returns {string}
 */
export function render(text) {
  const slug = (/** @type {string} */ heading) =>
    heading
      .toLowerCase()
      .replace(/<.*?>|[^\w -]/g, "")
      .replaceAll(" ", "-");
  return markdown
    .render(text.replace(/^<!--.*?-->/, ""))
    .replace(
      /href="(?:\.\.\/|docs\/)?([\w-]+)\.md/g,
      (_, name) => `href="${name.toLowerCase()}.html`,
    )
    .replace(
      /<(h[23])>(.*?)<\/\1>/g,
      (_, tag, heading) =>
        `<${tag} id="${slug(heading)}"><a href="#${slug(heading)}">${heading}</a></${tag}>`,
    )
    .replaceAll('href="../dist/site/', 'download href="../')
    .replace(/<table>.*?<\/table>/gs, withLabels)
    .replace(/<code>(?=[^<]{1,24}<)/g, '<code class="short">')
    .replace(/<(pre|table)>/g, '<$1 tabindex="0">');
}

export const titleOf = (/** @type {string} */ text) =>
  text.match(/^# (.*)/m)?.[1]?.replaceAll("`", "") ?? "";

/**
 * The page has the playground's own header, from one folder further down.
 * @param {string} path
 * @param {{ title: string, script?: string, body: string }} page
 * @returns {void}
 */
export function writePage(path, { title, script, body }) {
  const header = readFileSync(join(SITE, "index.html"), "utf8")
    .match(/<header>.*?<\/header>/s)?.[0]
    .replace(' aria-current="true"', "")
    .replace(new RegExp(`href="./${dirname(path)}/[^"]*"`), '$& aria-current="true"')
    .replace(/(href|src)="\.\//g, '$1="../')
    .replace(/<(\/?)h1/g, "<$1div");
  mkdirSync(dirname(join(SITE, path)), { recursive: true });
  writeFileSync(
    join(SITE, path),
    `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)} · graphloop</title>
<link rel="icon" href="../icon.svg">
<script src="../theme.js"></script>
<link rel="stylesheet" href="../assets/pages.css">
${script ? `<script type="module" src="../assets/${script}"></script>` : ""}
${body.includes("<graphloop-playground") ? EMBED_SCRIPT : ""}
<body>
${header}
${body}
`,
  );
}

/**
 * Someone who shortens an address to its folder lands on the folder's first page.
 * @param {string} folder
 * @param {{ name: string }[]} pages
 * @returns {void}
 */
export function writeIndex(folder, [first]) {
  copyFileSync(join(SITE, folder, `${first?.name}.html`), join(SITE, folder, "index.html"));
}
