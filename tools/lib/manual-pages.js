// Writes the manual's pages, and the index that its search reads.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "./shell.js";
import {
  escaped,
  plain,
  render,
  SITE,
  titleOf,
  unescaped,
  writeIndex,
  writePage,
} from "./site-pages.js";

/** @typedef {{ name: string, group: string, title: string, html: string }} Page */

/**
 * The pages, their groups and their order are those of the README's tables.
 * @returns {Page[]}
 */
function readPages() {
  const contents = readFileSync(join(ROOT, "README.md"), "utf8").split("## Manual")[1] ?? "";
  return Array.from(contents.matchAll(/^\| (.*?) \|.*\n(?:\|.*\n)+/gm)).flatMap(
    ([table, group = ""]) =>
      Array.from(table.matchAll(/\]\(([\w/-]+\.md)\)/g), ([, path = ""]) => {
        const text = readFileSync(join(ROOT, path), "utf8");
        const name = basename(path, ".md").toLowerCase();
        return { name, group, title: titleOf(text), html: render(text) };
      }),
  );
}

/**
 * @param {Page[]} pages
 * @param {Page} current
 * @param {string} [sections] links to put under the current page's
 * @returns {string}
 */
function pageLinks(pages, current, sections = "") {
  const links = pages.map((page, index) => {
    const { name, group, title } = page;
    const heading = group === pages[index - 1]?.group ? "" : `<b>${escaped(group)}</b>`;
    return page === current
      ? `${heading}<a href="${name}.html" aria-current="page">${escaped(title)}</a>${sections}`
      : `${heading}<a href="${name}.html">${escaped(title)}</a>`;
  });
  return `<nav aria-label="Manual">${links.join("")}</nav>`;
}

/**
 * A wide screen has one list in a sidebar, and a narrow one has two that open.
 * @param {Page[]} pages
 * @param {Page} page
 * @returns {string}
 */
function navigation(pages, page) {
  const sections = Array.from(
    page.html.matchAll(/<h2 id="(.*?)">(.*?)<\/h2>/g),
    ([, id, heading = ""]) => `<a class="section" href="#${id}">${plain(heading)}</a>`,
  ).join("");
  return `<aside>
<input id="search" type="search" placeholder="Search the manual" aria-label="Search the manual" disabled>
${pageLinks(pages, page, sections)}
<details><summary>All pages</summary>${pageLinks(pages, page)}</details>
${sections && `<details><summary>On this page</summary><nav aria-label="Sections">${sections}</nav></details>`}
</aside>`;
}

/**
 * @param {Page} page
 * @returns {import("../../web/site/search.ts").Section[]}
 */
function sectionsOf({ name, title, html }) {
  const textOf = (/** @type {string} */ part) => unescaped(plain(part)).replace(/\s+/g, " ").trim();
  return html.split(/(?=<h[23] id=)/).map((part) => {
    const [, id, heading = "", body = ""] =
      part.match(/<h\d(?: id="(.*?)")?>(.*?)<\/h\d>(.*)/s) ?? [];
    return {
      url: id ? `${name}.html#${id}` : `${name}.html`,
      title: id ? `${title}: ${textOf(heading)}` : title,
      text: textOf(body),
    };
  });
}

/** @returns {void} */
export function writeManual() {
  const pages = readPages();
  for (const [index, page] of pages.entries()) {
    const [previous, next] = [pages[index - 1], pages[index + 1]];
    const onward = [
      previous &&
        `<a class="previous" href="${previous.name}.html">← ${escaped(previous.title)}</a>`,
      next && `<a class="next" href="${next.name}.html">${escaped(next.title)} →</a>`,
    ];
    const body = `<main class="manual">
${navigation(pages, page)}
<section id="found" class="prose" aria-label="Search results" hidden></section>
<article class="prose">${page.html}<p class="onward">${onward.join("")}</p></article>
</main>`;
    writePage(`manual/${page.name}.html`, { title: page.title, script: "search.js", body });
  }
  writeIndex("manual", pages);
  writeFileSync(join(SITE, "manual", "search.json"), JSON.stringify(pages.flatMap(sectionsOf)));
}
