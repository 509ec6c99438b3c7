// The manual and the lessons are current, and their links lead somewhere.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { generatedPages } from "../../tools/lib/generated-pages.js";
import { PAGES } from "./helpers.js";

test("the generated pages are current (run `npm run manual` if not)", async () => {
  for (const [path, text] of Object.entries(await generatedPages())) {
    expect(readFileSync(path, "utf8")).toBe(text);
  }
});

test("every figure that a lesson quotes comes from a run", () => {
  const pages = readdirSync("dist/site/lessons").map((name) =>
    readFileSync(`dist/site/lessons/${name}`, "utf8"),
  );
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
