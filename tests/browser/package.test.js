// The tarball that `npm pack` makes, installed in an empty folder and used as a user would use it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import * as vite from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../tools/lib/chromium.js";
import { startPlayground } from "../../tools/lib/playground.js";
import { servePages } from "./hosting.js";

const PROGRAM = "print(tf.Session().run(tf.constant(6) * 7))";
const USE = `import { createGraph, exportGraph } from "graphloop";
export async function use() {
  const { stdout, svg } = await exportGraph(${JSON.stringify(PROGRAM)}, { format: "svg" });
  const graph = await createGraph();
  return [stdout, svg.slice(0, 4), (await graph.run(graph.constant(2).mul(4))).data[0]].join();
}`;
const USED = "42\n,<svg,8";

const APP = {
  "package.json": '{ "type": "module" }',
  "use.js": USE,
  "worker.js": 'import { use } from "./use.js";\nuse().catch(String).then(postMessage);',
  "index.html": `<script type="module">
import { use } from "./use.js";
const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const answer = new Promise((resolve) => { worker.onmessage = ({ data }) => resolve(data); });
window.results = Promise.all([use(), answer]);
</script>`,
  "typed.ts": `import { check, createGraph, type Finding } from "graphloop";
export const findings: Finding[] = (await check("", { limits: { seconds: 1 } })).findings;
using graph = await createGraph();
const zero = graph.constant(0, { dtype: "int32" });
const [count] = graph.whileLoop((i) => i.less(3), (i) => [i.add(1)], [zero]);
export const data: Int32Array = (await graph.run(count)).data;
// @ts-expect-error
count.add(graph.placeholder("float32"));`,
};

let folder;
let tarball;
let browser;

const tool = (name) => resolve("node_modules/.bin", name);
const inFolder = (program, args, input) =>
  execFileSync(program, args, { cwd: folder, encoding: "utf8", input, stdio: "pipe" });
const installed = (path) => join(folder, "node_modules/graphloop", path);

async function open(url) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(url);
  return page;
}

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "graphloop-"));
  for (const [name, text] of Object.entries(APP)) writeFileSync(join(folder, name), text);
  const packing = ["pack", "--ignore-scripts", "--json", "--pack-destination", folder];
  [tarball] = JSON.parse(execFileSync("npm", packing, { encoding: "utf8" }));
  inFolder("npm", ["install", "--offline", "--no-audit", "--no-fund", tarball.filename]);
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

test("it holds one engine, one inspector and their notices, and installs nothing and runs no script", () => {
  const modules = tarball.files.flatMap(
    ({ path }) => path.match(/(\w+)-[\w-]{8}\.wasm$/)?.[1] ?? [],
  );
  expect(tarball.files.filter(({ path }) => path.endsWith(".wasm"))).toHaveLength(2);
  expect(modules.sort()).toEqual(["core", "inspector"]);
  const { packages } = JSON.parse(readFileSync(join(folder, "package-lock.json")));
  expect(Object.keys(packages)).toEqual(["", "node_modules/graphloop"]);
  expect(packages["node_modules/graphloop"]).not.toHaveProperty("hasInstallScript");
  const notices = readFileSync(installed("dist/site/THIRD-PARTY-NOTICES.txt"), "utf8");
  const bundled = ["eigen", "tree-sitter", "@codemirror/view", "comlink", "uplot", "diff"];
  for (const name of [...bundled, "@fontsource-variable/inter"]) {
    expect(notices).toContain(`=\n${name}`);
  }
});

test("publint, are-the-types-wrong and a user's tsc have nothing to say", () => {
  const path = join(folder, tarball.filename);
  expect(inFolder(tool("publint"), ["--strict", path])).toContain("All good");
  execFileSync(tool("attw"), [path]);
  inFolder(tool("tsc"), ["--strict", "--noEmit", "--module", "nodenext", "typed.ts"]);
});

test("the command line and the API work in Node", () => {
  expect(inFolder("npx", ["--no", "graphloop", "run", "-"], PROGRAM)).toBe("42\n");
  const script = 'process.stdout.write(await (await import("./use.js")).use())';
  expect(inFolder(process.execPath, ["--input-type=module", "-e", script])).toBe(USED);
});

test.each(["dev", "build"])("the API works in a page and a worker under vite %s", async (mode) => {
  const config = { root: folder, configFile: false, logLevel: "error" };
  if (mode === "build") await vite.build(config);
  const server = await (mode === "build"
    ? vite.preview(config)
    : (await vite.createServer(config)).listen());
  onTestFinished(() => server.close());
  const page = await open(server.resolvedUrls.local[0]);
  await page.waitForFunction(() => window.results);
  expect(await page.evaluate(() => window.results)).toEqual([USED, USED]);
});

test("the embed works from a second origin, served from the installed package", async () => {
  const { url, stop } = await startPlayground(installed("dist/cli.js"));
  onTestFinished(stop);
  const html = `<!doctype html>
<script>window.ran = new Promise((resolve) => addEventListener("graphloop-run", resolve))</script>
<script type="module" src="${url}embed.js"></script>
<graphloop-playground autorun><pre>${PROGRAM}</pre></graphloop-playground>`;
  const page = await open((await servePages({ "/index.html": html })).origin);
  expect(await page.evaluate(async () => (await window.ran).detail.stdout)).toBe("42\n");
});
