// Writes the site's pages that come from Markdown: the lessons and the manual. Every link is
// relative, so the site works under any path.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser as js } from "@lezer/javascript";
import { parser as python } from "@lezer/python";
import markdownIt from "markdown-it";
import graphloop from "../../web/embed/markdown-it.ts";
import { readLessons, withFigures } from "./lessons.js";
import { ROOT } from "./shell.js";

const SITE = join(ROOT, "dist", "site");
const EMBED_SCRIPT = '<script type="module" blocking="render" src="../embed.js"></script>';
const markdown = markdownIt({ highlight, typographer: true })
  .disable("replacements")
  .use(graphloop);
const escaped = markdown.utils.escapeHtml;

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

const plain = (/** @type {string} */ html) => html.replace(/<.*?>/g, "");

/**
 * Links between pages lead to their HTML, and links into the source tree become plain text.
 * Whatever may scroll sideways can take the focus, so that a keyboard can scroll it. A short name
 * is never broken at a hyphen.
 * @param {string} text
 * @returns {string}
 */
function render(text) {
  const slug = (/** @type {string} */ heading) =>
    heading
      .toLowerCase()
      .replace(/<.*?>|[^\w -]/g, "")
      .replaceAll(" ", "-");
  return markdown
    .render(text.replace(/^<!--.*?-->/, "").replace(/\[([^\]\n]+)\]\(\.\.\/[^)]*\)/g, "$1"))
    .replace(/href="([\w-]+)\.md/g, 'href="$1.html')
    .replace(
      /<(h[23])>(.*?)<\/\1>/g,
      (_, tag, heading) => `<${tag} id="${slug(heading)}">${heading}</${tag}>`,
    )
    .replace(/<table>.*?<\/table>/gs, withLabels)
    .replace(/<code>(?=[^<]{1,24}<)/g, '<code class="short">')
    .replace(/<(pre|table)>/g, '<$1 tabindex="0">');
}

const titleOf = (/** @type {string} */ text) =>
  text.match(/^# (.*)/m)?.[1]?.replaceAll("`", "") ?? "";

/**
 * The page has the playground's own header, from one folder further down.
 * @param {string} path
 * @param {{ title: string, script?: string, body: string }} page
 * @returns {void}
 */
function writePage(path, { title, script, body }) {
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
function writeIndex(folder, [first]) {
  copyFileSync(join(SITE, folder, `${first?.name}.html`), join(SITE, folder, "index.html"));
}

/** @returns {void} */
function writeLessons() {
  const lessons = readLessons();
  for (const [index, lesson] of lessons.entries()) {
    const { name, text, programs } = lesson;
    const goal = { text: "", ...lesson.goal, stdout: withFigures(lesson, "{{solved.stdout}}") };
    const data = JSON.stringify({ name, start: programs.start, solved: programs.solved, goal });
    const steps = lessons.map((other, i) => {
      const title = escaped(titleOf(other.text));
      const current = other === lesson ? ' aria-current="page"' : "";
      return `<a href="${other.name}.html" data-lesson="${other.name}" title="${title}" aria-label="${i + 1}. ${title}"${current}>${i + 1}</a>`;
    });
    const next = lessons[index + 1];
    const onward = next
      ? `<a class="next" href="${next.name}.html" title="${escaped(titleOf(next.text))}">Next lesson →</a>`
      : '<a class="next" href="../">Try your own →</a>';
    const body = `<div id="notice" role="alert" hidden></div>
<main class="lesson">
<article class="prose">
<div class="text" tabindex="0" role="group" aria-label="The lesson">
<nav class="steps" aria-label="Lessons">${steps.join("")}</nav>
${render(withFigures(lesson, text))}
</div>
<section class="goal" aria-label="Goal">
<p><b>Goal:</b> ${escaped(goal.text)}.</p>
<p id="verdict" aria-live="polite">Not run yet.</p>
<div><button id="solve" type="button">Solve</button><button id="reset" type="button">Start again</button>${onward}</div>
</section>
</article>
<graphloop-workbench><button slot="actions" id="history" class="quiet" type="button" title="Earlier attempts, kept in this browser">History</button></graphloop-workbench>
</main>
<script type="application/json" id="lesson">${data.replaceAll("<", "\\u003c")}</script>`;
    writePage(`lessons/${name}.html`, { title: titleOf(text), script: "lesson.js", body });
  }
  writeIndex("lessons", lessons);
}

/**
 * The pages and their order are those of the README's table.
 * @returns {void}
 */
function writeManual() {
  const table = readFileSync(join(ROOT, "README.md"), "utf8").split("## Manual")[1] ?? "";
  const pages = Array.from(table.matchAll(/\(docs\/([\w-]+)\.md\)/g), ([, name = ""]) => {
    const text = readFileSync(join(ROOT, "docs", `${name}.md`), "utf8");
    return { name, text, title: titleOf(text) };
  });
  for (const [index, { name, text, title }] of pages.entries()) {
    const html = render(text);
    const sections = Array.from(
      html.matchAll(/<h2 id="(.*?)">(.*?)<\/h2>/g),
      ([, id, heading = ""]) => `<a class="section" href="#${id}">${plain(heading)}</a>`,
    );
    const links = pages.map((page) =>
      page.name === name
        ? `<a href="${name}.html" aria-current="page">${escaped(title)}</a>${sections.join("")}`
        : `<a href="${page.name}.html">${escaped(page.title)}</a>`,
    );
    const [previous, next] = [pages[index - 1], pages[index + 1]];
    const onward = [
      previous &&
        `<a class="previous" href="${previous.name}.html">← ${escaped(previous.title)}</a>`,
      next && `<a class="next" href="${next.name}.html">${escaped(next.title)} →</a>`,
    ];
    const article = `${html}<p class="onward">${onward.join("")}</p>`;
    const body = `<main class="manual"><nav aria-label="Manual">${links.join("")}</nav><article class="prose">${article}</article></main>`;
    writePage(`manual/${name}.html`, { title, body });
  }
  writeIndex("manual", pages);
}

/** @returns {void} */
export function writeSitePages() {
  writeLessons();
  writeManual();
}
