// The playground's main job in a stock Firefox, with WebGPU turned off. Playwright needs its own
// build of Firefox, so Puppeteer drives this one, over WebDriver BiDi.
import puppeteer from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { storedDraft } from "../../tools/lib/playground.js";
import { which } from "../../tools/lib/shell.js";
import { CHAIN } from "../node/helpers.js";
import { servePages, serveSite } from "./hosting.js";

const executablePath = process.env.GRAPHLOOP_FIREFOX ?? which("firefox-esr") ?? which("firefox");
const NO_FIREFOX = "No Firefox was found. Install firefox-esr, or set GRAPHLOOP_FIREFOX.";

test("in Firefox, a loop is blamed, drawn and fixed, and an embed runs", async ({ skip }) => {
  skip(!executablePath, NO_FIREFOX);
  const site = await serveSite();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    defaultViewport: { width: 1360, height: 860 },
    extraPrefsFirefox: { "dom.webgpu.enabled": false },
    timeout: 120_000,
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  const shown = (selector) =>
    expect.poll(() => page.$eval(`body >>> ${selector}`, (found) => found.textContent), {
      timeout: 120_000,
      interval: 250,
    });

  await page.goto(`${site.url}manual/playground.html`);
  expect(await page.evaluate(() => "gpu" in navigator)).toBe(false);
  const draft = storedDraft({ source: CHAIN, backend: "webgpu" });
  await page.evaluate(({ name, value }) => localStorage.setItem(name, value), draft);
  await page.goto(site.url);
  await shown("[data-phase=done]").toContain("on WebAssembly SIMD");
  await shown(".note").toContain("WebGPU");
  await shown("[data-figure=nodes]").toBe("600");
  await shown(".cm-line.guilty").toContain("level = level * decay");
  await shown(".box.loop").toContain("× 594");

  await page.click("body >>> .fix button");
  await shown(".applied").toContain("the result is the same");
  await shown(".answer").toContain("No growth in what was examined");
  await shown("[data-figure=nodes]").toMatch(/^\d\d$/);
  await shown("[data-stream=stdout]").toMatch(/^0\.5519/);

  const host = await servePages({
    "/index.html": `<!doctype html><script type="module" src="${site.url}embed.js"></script>
      <graphloop-playground autorun><pre>print(6 * 7)</pre></graphloop-playground>`,
  });
  await page.goto(host.origin);
  await shown("[data-stream=stdout]").toBe("42\n");
  expect(faults).toEqual([]);
});
