// The manual's recipes for MkDocs, Sphinx and VitePress, built by those tools and opened in Chromium.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { condaPrefix } from "../../tools/lib/conda.js";
import { usePlayground } from "../browser/harness.js";
import { serveSite } from "../browser/hosting.js";
import { scratchFolder } from "../node/helpers.js";

const open = usePlayground();
const SECTIONS = readFileSync("docs/embed.md", "utf8").split(/^## /m);

/** A section's code blocks, and the folder that it says to copy the site to. */
function recipe(title) {
  const text = SECTIONS.find((section) => section.startsWith(`${title}\n`));
  const blocks = Array.from(text.matchAll(/^(`{3,}).*\n([\s\S]*?)^\1$/gm), ([, , code]) => code);
  return { blocks, copy: text.match(/Copy the folder to `(.*?)`/)?.[1] };
}

function project(copy, files) {
  const cwd = scratchFolder(files);
  cpSync("dist/site", join(cwd, copy), { recursive: true });
  return cwd;
}

const tool = (name) => join(condaPrefix("sites", ["mkdocs=1.6", "sphinx=8"]), "bin", name);

/** What the embed of a built page prints, once it has run by itself. */
async function outputAt(folder, path) {
  const site = await serveSite("/", folder);
  const init = () => {
    globalThis.ran = new Promise((resolve) => addEventListener("graphloop-run", resolve));
  };
  const { page } = await open({ url: site.url, path, init, wait: false });
  await page.locator(".cm-content").waitFor();
  const stdout = await page.evaluate(async () => (await globalThis.ran).detail.stdout);
  expect(site.missing.filter((file) => file.includes("graphloop"))).toEqual([]);
  return stdout;
}

test("MkDocs", async () => {
  const { blocks, copy } = recipe("MkDocs");
  // The default theme would fetch its highlighter from another host.
  const own = "site_name: Test\ntheme: { name: mkdocs, highlightjs: false }\n";
  const cwd = project(copy, { "mkdocs.yml": own + blocks[0], "docs/guide/page.md": blocks[1] });
  execFileSync(tool("mkdocs"), ["build", "--quiet"], { cwd });
  expect(await outputAt(join(cwd, "site"), "guide/page/")).toBe("3\n");
});

test("Sphinx", async () => {
  const { blocks, copy } = recipe("Sphinx");
  const cwd = project(copy, {
    "conf.py": blocks[0],
    "index.rst": "Test\n====\n\n.. toctree::\n\n   guide/page\n",
    "guide/page.rst": `Page\n====\n\n${blocks[1]}`,
  });
  for (const builder of ["html", "text"])
    execFileSync(tool("sphinx-build"), ["-M", builder, ".", "_build", "-q", "-W"], { cwd });
  expect(await outputAt(join(cwd, "_build/html"), "guide/page.html")).toBe("3\n");
  const text = readFileSync(join(cwd, "_build/text/guide/page.txt"), "utf8");
  expect([text.includes("tf.add(1, 2)"), text.includes("<graphloop")]).toEqual([true, false]);
});

test("VitePress", async () => {
  const { blocks, copy } = recipe("VitePress");
  const cwd = project(copy, {
    "package.json": "{}",
    ".vitepress/config.mjs": blocks[0],
    "guide/page.md": recipe("Markdown").blocks[0],
  });
  const quietly = ["--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...quietly, "vitepress@1.6"], { cwd });
  symlinkSync(resolve("."), join(cwd, "node_modules/graphloop"));
  execFileSync("npx", ["--no", "vitepress", "build"], {
    cwd,
    env: { ...process.env, NODE_ENV: "production" },
  });
  expect(await outputAt(join(cwd, ".vitepress/dist"), "guide/page.html")).toBe("124750.0\n");
});
