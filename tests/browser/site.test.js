// The site as a whole: its paths, themes, accessibility and narrow screens.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { CHAIN } from "../node/helpers.js";
import { seriousViolations, usePlayground } from "./harness.js";
import { serveSite } from "./hosting.js";

const open = usePlayground();

test("under a base path, the playground, a lesson and the manual find all their files", async () => {
  const site = await serveSite("/a/b/");
  const tab = await open({ url: site.url, draft: CHAIN });
  const { page } = tab;
  await page.locator(".box").first().waitFor();
  await page.getByRole("link", { name: "Lessons" }).click();
  await page.getByText("Not yet").waitFor();
  await page.getByRole("link", { name: "Manual" }).click();
  await page.getByRole("link", { name: "Embedding", exact: true }).first().click();
  await page.locator(".totals").waitFor();
  await page.getByRole("banner").getByRole("link", { name: "Playground" }).click();
  await page.waitForURL(site.url);
  await tab.idle();
  expect(await tab.source).toBe(CHAIN);
  expect(site.missing).toEqual([]);
});

test("the theme follows the system, until the button chooses one for every page", async () => {
  const tab = await open({ draft: CHAIN, colorScheme: "dark" });
  const { page } = tab;
  const shades = async () => [await tab.isDark("body"), await tab.isDark(".results")];
  const chart = () =>
    page
      .locator("canvas")
      .first()
      .evaluate((canvas) => canvas.toDataURL());
  expect(await shades()).toEqual([true, true]);
  const inDark = await chart();

  await tab.button("Switch between light and dark").click();
  expect(await shades()).toEqual([false, false]);
  await expect.poll(chart).not.toBe(inDark);
  await page.getByRole("link", { name: "Manual" }).click();
  await page.waitForURL(/manual/);
  expect(await tab.isDark("body")).toBe(false);
});

test.each([
  ["light", 1280],
  ["dark", 375],
])(
  "in %s at %i px there is no serious axe violation, and nothing sticks out",
  async (colorScheme, width) => {
    const playground = await open({ draft: CHAIN, colorScheme, viewport: { width, height: 800 } });
    const { page } = playground;
    const audit = async () => {
      await page.locator(".box").first().waitFor();
      expect(await seriousViolations(page)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    };
    await page.getByLabel("Find a node").fill("nowhere");
    await page.keyboard.press("Enter");
    await page.getByText("Not among the boxes").waitFor();
    await audit();
    await playground.reportAfter(() => playground.button(/^Fix:/).first().click());
    await audit();
    await page.getByRole("link", { name: "Lessons" }).click();
    await page.getByText("Not yet").waitFor();
    await audit();
  },
);

test.each([375, 320])("the header fits %i px before the typefaces arrive", async (width) => {
  const viewport = { width, height: 800 };
  const { page } = await open({ path: "manual/cli.html", viewport, wait: false });
  await page.route("**/*.woff2", (route) => route.abort());
  await page.reload();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
});

test("the manual's pages lead to each other, and fit a phone", async () => {
  const viewport = { width: 375, height: 800 };
  const { page } = await open({ path: "manual/cli.html", viewport, wait: false });
  expect(await seriousViolations(page)).toEqual([]);
  for (const name of readdirSync("dist/site/manual").filter((one) =>
    /(?<!^index)\.html$/.test(one),
  )) {
    await page.getByText("All pages").click();
    await page.locator(`details a[href="${name}"]`).click();
    await page.waitForURL(new RegExp(name));
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(375);
  }
});

test("on a phone, the manual's search and its list of sections each lead to a section", async () => {
  const viewport = { width: 375, height: 800 };
  const { page } = await open({ path: "manual/cli.html", viewport, wait: false });
  const topOf = async (selector) => (await page.locator(selector).boundingBox()).y;
  await page.getByText("On this page").click();
  await page.getByRole("navigation", { name: "Sections" }).getByText("Notebooks").click();
  expect(await topOf("#notebooks")).toBeLessThan(40);

  const search = page.getByRole("searchbox");
  await search.fill("no such words anywhere");
  await page.getByText("Found in 0 sections").waitFor();
  await search.fill("SARIF");
  await page.getByRole("link", { name: "Command line: SARIF" }).waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await search.press("Enter");
  await page.keyboard.press("Enter");
  await page.waitForURL(/cli.html#sarif/);
  expect(await topOf("#sarif")).toBeLessThan(40);

  await search.fill("--update-baseline commit");
  await page.getByRole("link", { name: /Accepting a finding/ }).click();
  await page.waitForURL(/projects.html#accepting-a-finding/);
});

test.each([
  ["manual/", "start.html"],
  ["lessons/", "recipe.html"],
])("the address %s opens its first page", async (path, first) => {
  const { page } = await open({ path, wait: false });
  expect(await page.locator("main nav [aria-current]").first().getAttribute("href")).toBe(first);
});

/** Has a worker behave as on a phone, which gives no module a memory that could pass 1 GB. */
function refuseLargeMemories() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (module, imports) => {
    const { exports } = await instantiate(module, imports);
    const memory = Object.values(exports).find((one) => one instanceof WebAssembly.Memory);
    try {
      memory.grow(2 ** 14);
    } catch {
      return instantiate(module, imports);
    }
    throw new RangeError("Out of memory");
  };
}

test("where a memory of 4 GB is refused, the engine runs in less", async () => {
  const playground = await open({ path: "manual/cli.html", draft: CHAIN, wait: false });
  const { page } = playground;
  await page.context().route("**/worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${refuseLargeMemories})();${await response.text()}` });
  });
  await page.getByRole("banner").getByRole("link", { name: "Playground" }).click();
  await playground.idle();
  expect(await page.locator("[data-figure=nodes]").innerText()).toBe("600");
  const { error } = await playground.run("import numpy as np\nnp.ones(150_000_000)");
  expect(error.cause).toBe("limit");
  expect((await playground.run("print(6 * 7)")).stdout).toBe("42\n");
});
