// The embed's sizes, and the markdown-it plugin. tests/browser/embed.test.js drives the embed itself.
import { readFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import markdownIt from "markdown-it";
import { expect, test } from "vitest";
import graphloop from "../../dist/markdown-it.js";
import { freshEngine } from "./helpers.js";

const LOADER = "dist/site/embed.js";
const gzipped = (files) =>
  files.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0);

/** The loader, and every built file that it can lead to. */
function allThatLoads() {
  const files = new Set([LOADER]);
  for (const file of files) {
    if (extname(file) !== ".js") continue;
    for (const [path] of readFileSync(file, "utf8").matchAll(/[\w./-]+-[\w-]{8}\.(js|wasm|css)\b/g))
      files.add(join(dirname(file), path));
  }
  return [...files];
}

test("the loader is one file of at most 5 KB gzipped", () => {
  expect(readFileSync(LOADER, "utf8")).not.toMatch(/\bimport\s*[{"*\w]/);
  expect(gzipped([LOADER])).toBeLessThanOrEqual(5 * 1024);
});

test("all that an embed loads beside the engine is at most 240 KB gzipped", () => {
  const scripts = allThatLoads().filter((file) => extname(file) !== ".wasm");
  expect(scripts.join()).toMatch(/worker-/);
  expect(gzipped(scripts)).toBeLessThanOrEqual(240 * 1024);
});

const total = (sizes) => [...sizes.values()].reduce((sum, size) => sum + size, 0);

/** What the page does with its first example. Fewer turns import the same. */
async function afterTheMillionTurns() {
  const { engine, loaded } = await freshEngine();
  const source = readFileSync("web/site/examples/million.py", "utf8").replace("1e6", "1e3");
  const { findings } = await engine.check(source, { verify: true });
  expect(findings[0].fixes[0].status).toBe("verified");
  return { engine, loaded };
}

test("the million-turn example loads at most 1,200 KB of engine gzipped", async () => {
  const { loaded } = await afterTheMillionTurns();
  expect([...loaded.keys()]).toEqual(["first"]);
  const engines = allThatLoads().filter((file) => extname(file) === ".wasm");
  expect(engines).toHaveLength(1);
  expect(gzipped(engines) + total(loaded)).toBeLessThanOrEqual(1200 * 1024);
});

test("Keras adds at most 200 KB, with all that it imports", async () => {
  const { engine, loaded } = await afterTheMillionTurns();
  const before = total(loaded);
  await engine.check(`import numpy as np
import keras
model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
model.compile("adam", "mse")
model.fit(np.ones((4, 2)), np.ones(4), verbose=0)`);
  expect(total(loaded) - before).toBeGreaterThan(0);
  expect(total(loaded) - before).toBeLessThanOrEqual(200 * 1024);
});

const render = (info, code, options) =>
  markdownIt().use(graphloop, options).render(`\`\`\`${info}\n${code}\`\`\``);
const block = (code) => `<pre><code class="language-python">${code}</code></pre>\n`;

test("a fence that is not marked is left alone", () => {
  expect(render('python title="graphloop"', "x = 1\n")).toBe(block("x = 1\n"));
});

test("a marked fence becomes an embed around its code block, with its attributes", () => {
  const attributes = { theme: "dark", autorun: true };
  expect(
    render(`python graphloop autorun=false readonly panels="graph output" src='"a'`, "x < 1\n", {
      attributes,
    }),
  ).toBe(
    `<graphloop-playground theme="dark" readonly panels="graph output" src="&#34;a">${block("x &lt; 1\n")}</graphloop-playground>\n`,
  );
});

test("what comes before the cut is hidden set-up code", () => {
  expect(render("graphloop", "a = '<{'\n# ---cut---\nprint(a)\n")).toBe(
    `<graphloop-playground><pre hidden data-setup>a = '&#60;&#123;'\n</pre>${block("print(a)\n")}</graphloop-playground>\n`,
  );
});

test("an attribute that is not known is refused by name", () => {
  expect(() => render("python graphloop onclick=x", "")).toThrow('"onclick", which is not one of');
});
