// The playground's main job in a stock Firefox, driven over WebDriver BiDi, with WebGPU turned off.
import { firefox } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { which } from "../../tools/lib/shell.js";
import { CHAIN } from "../node/helpers.js";
import { servePages, serveSite } from "./hosting.js";

const executablePath = process.env.GRAPHLOOP_FIREFOX ?? which("firefox-esr") ?? which("firefox");

test("in Firefox with no WebGPU, a loop is blamed, drawn and fixed, and an embed runs", async ({
  skip,
}) => {
  skip(!executablePath, "No Firefox was found. Install firefox-esr, or set GRAPHLOOP_FIREFOX.");
  const site = await serveSite();
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath,
    firefoxUserPrefs: { "dom.webgpu.enabled": false },
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  const nodes = (count) => page.locator("[data-figure=nodes]", { hasText: count }).waitFor();

  await page.goto(`${site.url}lessons/recipe.html`);
  expect(await page.evaluate(() => "gpu" in navigator)).toBe(false);
  await page.evaluate(
    (source) => localStorage.setItem("graphloop.draft", JSON.stringify({ version: 1, source })),
    CHAIN,
  );
  await page.goto(site.url);
  await nodes("600");
  expect(await page.locator(".cm-line.guilty").innerText()).toContain("level = level * decay");
  await page.getByRole("button", { name: /^× 594/ }).waitFor();
  const printed = await page.locator("[data-stream=stdout]").innerText();

  await page.getByRole("button", { name: /^Fix:/ }).first().click();
  await page.getByText("the result is the same").waitFor();
  await nodes(/^\d\d$/);
  await page.getByLabel("Backend").selectOption("webgpu");
  expect(await page.locator(".note").innerText()).toContain("WebGPU");
  expect(await page.locator("[data-stream=stdout]").innerText()).toBe(printed);

  const host = await servePages({
    "/index.html": `<!doctype html><script type="module" src="${site.url}embed.js"></script>
      <graphloop-playground autorun><pre>print(6 * 7)</pre></graphloop-playground>`,
  });
  await page.goto(host.origin);
  expect(await page.locator("[data-stream=stdout]").innerText()).toBe("42\n");
  expect(faults).toEqual([]);
});
