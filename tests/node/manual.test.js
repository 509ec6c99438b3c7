// The manual and the lessons are current, and their links lead somewhere.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { generatedPages } from "../../tools/lib/generated-pages.js";
import { graphloop, PAGES, scratchFolder } from "./helpers.js";

/** Other sites link to these. */
const RELEASED_PAGES = Object.entries({
  manual: `api architecture backends cli contributing embed fixes keras limits numpy performance
    playground projects python rules sketch snippets supported-api tensorflow tf-function`,
  lessons: `recipe million one-op-a-step two-gigabytes three-sums graph-per-example unrolled-range
    retracing gpu`,
}).flatMap(([folder, names]) => names.split(/\s+/).map((name) => `${folder}/${name}.html`));

test("the generated pages are current (run `npm run manual` if not)", async () => {
  for (const [path, text] of Object.entries(await generatedPages())) {
    expect(readFileSync(path, "utf8")).toBe(text);
  }
});

test("every figure that a lesson quotes comes from a run", () => {
  const pages = readdirSync("dist/site/lessons")
    .filter((name) => name.endsWith(".html"))
    .map((name) => readFileSync(`dist/site/lessons/${name}`, "utf8"));
  expect(pages.join("").match(/\{\{\w+\.\w+\}\}/g)).toBeNull();
});

test("every link leads somewhere, and the README leads to every page", () => {
  const targetsOf = (page) =>
    Array.from(
      readFileSync(page, "utf8")
        .replace(/```[\s\S]*?```|`[^`\n]*`/g, "")
        .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
      ([, target]) => join(dirname(page), target),
    );
  expect(PAGES.flatMap(targetsOf).filter((target) => !existsSync(target))).toEqual([]);
  expect(targetsOf("README.md")).toEqual(expect.arrayContaining(PAGES.slice(1)));
});

test("no page of the site links to a file or a section that the site lacks", () => {
  const site = "dist/site";
  const htmlOf = (path) => readFileSync(path, "utf8").replace(/<script type="application.*/, "");
  const isMissing = (page, link) => {
    const url = new URL(link, `file:///${page}`);
    const path = url.pathname.slice(1).replace(/\/$/, "/index.html");
    if (!path.startsWith(site) || !existsSync(path)) return true;
    return url.hash !== "" && !htmlOf(path).includes(`id="${url.hash.slice(1)}"`);
  };
  const pages = readdirSync(site, { recursive: true }).filter((path) => path.endsWith(".html"));
  const missing = pages.flatMap((name) => {
    const page = join(site, name);
    const links = htmlOf(page).match(/(?<=<\w[^<>]* (?:href|src)=")(?!https?:)[^"]*/g) ?? [];
    return links.filter((link) => isMissing(page, link)).map((link) => `${name}: ${link}`);
  });
  expect(missing).toEqual([]);
  expect(pages).toEqual(expect.arrayContaining(RELEASED_PAGES));
});

test("Getting started shows what its commands print", () => {
  const page = readFileSync("docs/start.md", "utf8");
  const block = (language) => page.match(new RegExp(`^\`{3}${language}\n([^]*?)^\`{3}`, "m"))[1];
  const cwd = scratchFolder({ "train.py": block("python") });
  expect(graphloop(["check", "train.py"], { cwd }).stdout).toContain(block("text"));
  expect(graphloop(["fix", "train.py"], { cwd }).stdout).toBe(block("diff"));
});
