// The embed in other people's pages.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packLink } from "../../web/ui/link.ts";
import { CHAIN } from "../node/helpers.js";
import { seriousViolations, usePlayground } from "./harness.js";
import { servePages, serveSite } from "./hosting.js";

const open = usePlayground();

const MANUAL = readFileSync("docs/embed.md", "utf8");
const POLICY = MANUAL.match(/^default-src .*/m)[0];
const embed = (attributes, source) =>
  `<graphloop-playground ${attributes}><pre><code>${source}</code></pre></graphloop-playground>`;

/** Runs before the page's own scripts. `places` is where #after has been, in any frame drawn. */
function record() {
  const heard = { "graphloop-run": [], "graphloop-fix": [], securitypolicyviolation: [] };
  for (const [type, events] of Object.entries(heard))
    addEventListener(type, (event) => events.push(event.detail ?? event.violatedDirective));
  const places = new Set();
  const watch = () => {
    const after = document.querySelector("#after");
    if (after) heard.places = [...places.add(after.offsetTop)];
    requestAnimationFrame(watch);
  };
  watch();
  globalThis.heard = heard;
}

/** Opens `body` on one origin with the script on another, under the manual's policy if `strict`. */
async function openPage(body, { strict = false, files = {}, ...options } = {}) {
  const cdn = await serveSite();
  const script = `<script type="module" blocking="render" src="${cdn.url}embed.js"></script>`;
  const html = `<!doctype html><html lang="en"><title>Host</title>${script}<body><main>${body}</main>`;
  const policy = POLICY.replaceAll("https://cdn.example", cdn.origin);
  const host = await servePages(
    { "/index.html": html, ...files },
    strict ? { "Content-Security-Policy": policy } : {},
  );
  const tab = await open({
    url: `${host.origin}/`,
    hosts: [cdn.origin],
    init: record,
    wait: false,
    ...options,
  });
  const heard = (type) => tab.page.evaluate((name) => globalThis.heard[name], type);
  const runs = async (count) => {
    await expect
      .poll(async () => (await heard("graphloop-run")).length, { timeout: 120_000 })
      .toBe(count);
    return heard("graphloop-run");
  };
  return {
    tab,
    page: tab.page,
    cdn,
    heard,
    runs,
    element: tab.page.locator("graphloop-playground"),
  };
}

const sourceOf = (element) => element.evaluate(({ source }) => source);

test("from another origin and under the manual's policy, it runs, draws, fixes and resets", async () => {
  const { tab, page, cdn, heard, runs, element } = await openPage(embed("autorun", CHAIN), {
    strict: true,
  });
  const loaded = (name) => cdn.served.some((path) => path.includes(`/${name}-`));
  expect((await runs(1))[0].graphs[0].nodes).toBe(600);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  expect([loaded("chart"), loaded("graphs")]).toEqual([false, false]);

  await page.getByRole("tab", { name: "Charts" }).click();
  await page.locator("canvas").first().waitFor();
  await page.keyboard.press("ArrowRight");
  await page.getByRole("button", { name: /^× 594/ }).waitFor();
  await tab.downloaded("Download SVG");
  expect([loaded("chart"), loaded("graphs")]).toEqual([true, true]);

  await page.getByRole("tab", { name: "Findings" }).click();
  await tab.button(/^Fix:/).first().click();
  expect((await runs(2))[1].findings).toEqual([]);
  expect(await heard("graphloop-fix")).toMatchObject([{ status: "verified" }]);
  expect(await sourceOf(element)).toContain("while_loop");

  await tab.button("Reset").click();
  await runs(3);
  expect(await sourceOf(element)).toBe(CHAIN);
  await tab.button("Undo reset").click();
  await runs(4);
  expect(await sourceOf(element)).toContain("while_loop");
  expect(await heard("securitypolicyviolation")).toEqual([]);
  expect(await seriousViolations(page)).toEqual([]);
});

test("without JavaScript the code block shows, and the set-up does not", async () => {
  const [, recipe] = MANUAL.match(/(<graphloop-playground autorun>.*?<\/graphloop-playground>)/s);
  const { element } = await openPage(recipe, { javaScriptEnabled: false });
  expect(await element.innerText()).toMatch(/^\s*total = tf.zeros/);

  const { runs } = await openPage(recipe);
  expect((await runs(1))[0]).toMatchObject({ stdout: "124750.0\n", notes: [] });
});

test("only the loader comes before it is in view, and the page never moves", async () => {
  const { page, cdn, heard, runs, element } = await openPage(
    `<p style="height: 3000px"></p>${embed("autorun", CHAIN)}<p id="after">After</p>`,
  );
  expect(cdn.served).toEqual(["/some/where/embed.js"]);
  expect(await page.locator("pre").isVisible()).toBe(true);
  await element.scrollIntoViewIfNeeded();
  await runs(1);
  expect(await heard("places")).toHaveLength(1);
});

test("attributes choose the panels, mode, backend and theme, and forbid edits", async () => {
  const attributes = 'panels="output findings" mode="tf2" backend="eigen" theme="dark" readonly';
  const source = "import tensorflow as tf\nprint(tf.executing_eagerly())\n";
  const { tab, page, cdn, runs, element } = await openPage(embed(attributes, source));
  await page.getByText("Press Run").waitFor();
  expect(cdn.served.filter((path) => path.endsWith(".wasm"))).toEqual([]);
  expect(await page.getByRole("tab").allInnerTexts()).toEqual(["Output", "Findings"]);

  await page.locator(".cm-content").click();
  await page.keyboard.type("x");
  await tab.button("Run").click();
  expect((await runs(1))[0]).toMatchObject({ mode: "tf2", backend: "eigen", stdout: "True\n" });
  expect(await page.getByRole("tabpanel").innerText()).toContain("True");
  expect(await sourceOf(element)).toBe(source);

  expect(await tab.isDark(".frame")).toBe(true);
  await element.evaluate((e) => e.removeAttribute("theme"));
  expect(await tab.isDark(".frame")).toBe(false);
  await page.addStyleTag({ content: "html { color-scheme: dark }" });
  expect(await tab.isDark(".frame")).toBe(true);

  await element.evaluate((e) => e.setAttribute("mode", "3"));
  expect(await page.getByRole("alert").innerText()).toBe(
    'In mode, "3" is not one of auto, tf1, tf2.',
  );
});

test("set-up code and modules run unseen, outlast any edit, and go along to the playground", async () => {
  const { tab, page, cdn, runs, element } = await openPage(
    `<graphloop-playground autorun src="/program.py">
       <pre hidden data-setup>import six\nsecret = six.SIX</pre>
       <pre hidden data-file="six.py">SIX = 6</pre>
     </graphloop-playground>`,
    { files: { "/program.py": "print(secret * 7)\n" } },
  );
  expect((await runs(1))[0].stdout).toBe("42\n");
  expect(await page.locator(".cm-content").innerText()).not.toContain("six");

  await page.locator(".cm-content").click();
  for (const key of ["ControlOrMeta+a", "Backspace", "Backspace", "ArrowUp"])
    await page.keyboard.press(key);
  await page.keyboard.insertText("print(secret, oops)");
  expect((await runs(2))[1].error.message).toContain("'oops'");
  expect(await sourceOf(element)).toBe("print(secret, oops)");
  expect(await page.locator(".cm-lintRange").innerText()).toBe("oops");

  const link = page.getByRole("link", { name: "Open in playground" });
  await page.goto(await link.getAttribute("href"));
  await tab.idle();
  expect(page.url()).toContain(cdn.url);
  expect(await tab.source).toBe("import six\nsecret = six.SIX\nprint(secret, oops)");
  expect(await page.locator("section.error").innerText()).toContain("'oops'");
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

test("a src that is missing is named, and the code block stays", async () => {
  const { page } = await openPage(embed('src="/gone.py"', "print(1)"));
  expect(await page.getByRole("alert").innerText()).toContain(
    "/gone.py could not be fetched (404)",
  );
  expect(await page.locator("pre").isVisible()).toBe(true);
});

test("styles and keys pass neither in nor out, and nothing is stored", async () => {
  const loud =
    "* { color: red; font: italic 30px cursive; letter-spacing: 4px; text-transform: uppercase; --ink: red }";
  const { page, runs } = await openPage(`${embed("autorun", CHAIN)}<button id="own">Own</button>`);
  await runs(1);
  const looks = (selector) =>
    page
      .locator(selector)
      .first()
      .evaluate((element) => {
        const { color, font, letterSpacing, textTransform } = getComputedStyle(element);
        return [color, font, letterSpacing, textTransform];
      });
  const before = [await looks(".cm-line"), await looks(".finding p")];
  expect(
    await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length),
  ).toBe(0);
  await page.addStyleTag({ content: loud });
  expect([await looks(".cm-line"), await looks(".finding p")]).toEqual(before);

  await page.evaluate(() =>
    addEventListener("keydown", () => document.querySelector("#own").focus()),
  );
  await page.locator(".cm-content").click();
  await page.keyboard.type("#/s");
  expect(await page.locator(".cm-content").innerText()).toContain("#/s");
  expect(await page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
});

test("ten embeds share one compiled engine, and an endless loop holds up none of the others", async () => {
  const programs = Array.from(
    { length: 9 },
    (_, i) => `import math\nprint(hasattr(math, "mine"), ${i})\nmath.mine = 1`,
  );
  const { page, cdn, runs, element } = await openPage(
    ["while True: pass", ...programs].map((source) => embed('panels="output"', source)).join(""),
  );
  await element.first().evaluate((endless) => void endless.run());
  await element.first().locator('[data-phase="running"]').waitFor();
  await element.evaluateAll((all) => Promise.all(all.slice(1).map((one) => one.run())));
  expect((await runs(9)).map(({ stdout }) => stdout).sort()).toEqual(
    programs.map((_, i) => `False ${i}\n`),
  );
  expect(page.workers()).toHaveLength(10);
  expect(cdn.served.filter((path) => path.endsWith(".wasm"))).toHaveLength(1);

  await element.first().evaluate((endless) => endless.stop());
  expect((await runs(10))[9].ending).toBe("stopped");
});

/** Another site's page, which holds the two snippets of the author's Share dialog. */
async function pasteSnippets(author, cdn) {
  await author.button("Share").click();
  const snippets = [];
  for (const name of ["script", "iframe"]) snippets.push(await author.copied(name));
  expect(await seriousViolations(author.page)).toEqual([]);

  const host = await servePages({ "/index.html": `<!doctype html>${snippets.join("")}` });
  const { page } = await open({
    url: `${host.origin}/`,
    hosts: [cdn.origin],
    wait: false,
    viewport: { width: 800, height: 1400 },
  });
  return page;
}

test("both of the Share dialog's snippets work in another site", async () => {
  const source = 'print("</pre> & <b>", 1 < 2)\n';
  const cdn = await serveSite();
  const author = await open({ url: cdn.url, draft: source });
  const page = await pasteSnippets(author, cdn);
  for (const within of [page, page.frameLocator("iframe")])
    expect(await within.locator("[data-stream=stdout]").innerText()).toBe("</pre> & <b> True\n");
});

test("both snippets keep the example calls that their author wrote", async () => {
  const source = "import tensorflow as tf\n\n@tf.function\ndef double(x):\n    return x * 2\n";
  const cdn = await serveSite();
  const fragment = await packLink({
    source,
    tf: "auto",
    backend: "auto",
    example: "print(int(double(21)))\n",
  });
  const author = await open({ url: `${cdn.url}#${fragment}` });
  const page = await pasteSnippets(author, cdn);
  for (const within of [page, page.frameLocator("iframe")]) {
    await within.getByRole("tab", { name: "Output" }).click();
    expect(await within.locator("[data-stream=stdout]").innerText()).toBe("42\n");
  }
});

test("the manual's own embed, which the plugin made, runs", async () => {
  const { page } = await open({ path: "manual/embed.html" });
  expect(await page.locator(".totals").innerText()).toContain("1,001 nodes");
});

test("in a narrow flex column it fills the width, with Fix in view, and Undo keeps the set-up hidden", async () => {
  const { tab, page, runs, element } = await openPage(
    `<div style="display: flex; flex-direction: column; align-items: center">
       <graphloop-playground autorun>
         <pre hidden data-setup>${CHAIN}</pre><pre>print(repr(open("a.txt").read()))</pre>
         <pre hidden data-file="a.txt">  1\n\n</pre>
       </graphloop-playground>
     </div>`,
    { viewport: { width: 375, height: 800 } },
  );
  expect((await runs(1))[0].stdout).toContain("'  1\\n\\n'");
  const source = await sourceOf(element);
  expect((await element.boundingBox()).width).toBe(359);
  const fix = tab.button(/^Fix now/);
  const [button, panel] = [await fix.boundingBox(), await page.getByRole("tabpanel").boundingBox()];
  expect(button.y + button.height).toBeLessThan(panel.y + panel.height);
  await fix.click();
  await tab.button("Undo").click();
  expect(await sourceOf(element)).toBe(source);
  await tab.button("a.txt").click();
  expect(await page.locator(".cm-line").first().textContent()).toBe("  1");
});

test("it is never blank: not while src loads, nor when a script cannot be fetched", async () => {
  let resolve;
  const program = new Promise((given) => {
    resolve = given;
  });
  const { page, cdn, runs } = await openPage(
    '<graphloop-playground autorun src="/slow.py"></graphloop-playground>',
    { files: { "/slow.py": program } },
  );
  await page.getByText("Loading the program").waitFor();
  resolve(CHAIN);
  await runs(1);
  await page.route("**/*.js", (route) => route.abort());
  await page.getByRole("tab", { name: "Graph" }).click();
  await page.getByText("The graph view could not be loaded").waitFor();
  await page.goto(`${cdn.url}embed.html`);
  expect(await page.locator("main").innerText()).toContain("Loading the playground");
});

test("a pack that cannot be fetched is named, and the next run fetches it", async () => {
  const source = "try:\n    import numpy\nexcept Exception:\n    pass\nprint(numpy.ones(2).sum())";
  const { page, runs } = await openPage(embed("", source));
  await page.context().route("**/python_numpy-*", (route) => route.fulfill({ status: 503 }));
  const run = page.getByRole("button", { name: "Run", exact: true });
  await run.click();
  await page
    .getByText(/python_numpy.* could not be loaded/)
    .first()
    .waitFor();
  await page.context().unrouteAll();
  await run.click();
  await runs(1);
  expect(await page.evaluate(() => heard["graphloop-run"][0].stdout)).toBe("2.0\n");
});
