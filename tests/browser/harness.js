// Serves the built site with `graphloop play`, and opens it in headless Chromium.
import { readFileSync } from "node:fs";
import axe from "axe-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../../tools/lib/chromium.js";
import { startPlayground, storedDraft } from "../../tools/lib/playground.js";

/** The playground, as a user handles it. */
class PlaygroundPage {
  constructor(page) {
    this.page = page;
  }

  get source() {
    return this.page.locator("graphloop-workbench").evaluate((element) => element.source);
  }

  /** The project's files by path, with data as its length. */
  get files() {
    return this.page
      .locator("graphloop-workbench")
      .evaluate(({ project }) =>
        Object.fromEntries([...project.files].map(([path, is]) => [path, is.byteLength ?? is])),
      );
  }

  get notice() {
    return this.page.locator("#notice");
  }

  get status() {
    return this.page.locator("p.status");
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  /** Another tab of the same browser. */
  async newTab(url = this.page.url()) {
    const tab = new PlaygroundPage(await this.page.context().newPage());
    await tab.page.goto(url);
    await tab.idle();
    return tab;
  }

  async reload() {
    await this.page.reload();
    await this.idle();
  }

  /** Replaces the text of the file on show, with no use of the clipboard, which tabs share. */
  async write(text) {
    await this.page.locator(".cm-content").press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Restores the version that holds `text`. */
  async restore(text) {
    await this.button("History").click();
    const version = this.page.locator("#versions li", { hasText: text }).first();
    await this.reportAfter(() => version.getByRole("button", { name: "Restore" }).click());
  }

  async paste(source) {
    await this.page.locator(".cm-content").click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), source);
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  /** Does something that starts a run, and gives the report of the next run to end. */
  async reportAfter(action) {
    const next = await this.page.evaluateHandle(() => ({
      report: new Promise((resolve) => {
        addEventListener("run", ({ detail }) => resolve(detail), { once: true });
      }),
    }));
    await action();
    return next.evaluate(({ report }) => report);
  }

  async run(source) {
    await this.paste(source);
    return this.reportAfter(() => this.button("Run").click());
  }

  /** Opens files, given as their text or bytes by name, and gives the report of the run that follows. */
  pick(texts) {
    const files = Object.entries(texts).map(([name, text]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    }));
    return this.reportAfter(() => this.page.locator("#picker").setInputFiles(files));
  }

  /** Presses a button that downloads, and gives the file's bytes. */
  async downloaded(name) {
    const [file] = await Promise.all([
      this.page.waitForEvent("download"),
      this.button(name).click(),
    ]);
    return readFileSync(await file.path());
  }

  /** Presses one of the Share dialog's buttons, and gives what is then on the clipboard. */
  async copied(field) {
    const button = this.page.locator(`[data-copies=${field}]`);
    await button.click();
    await button.getByText("Copied").waitFor();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async isDark(selector) {
    const background = await this.page
      .locator(selector)
      .first()
      .evaluate((element) => getComputedStyle(element).backgroundColor);
    expect(background, "an opaque background").toMatch(/^rgb\(/);
    return background.match(/\d+/)[0] < 128;
  }

  async idle() {
    await this.page.locator('[data-phase="done"]').waitFor();
  }
}

export async function seriousViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

export function usePlayground(launchOptions) {
  let server;
  let browser;

  beforeAll(async () => {
    server = await startPlayground();
    browser = await launchChromium(["--enable-unsafe-webgpu"], launchOptions);
  });

  afterAll(async () => {
    await browser?.close();
    server?.stop();
  });

  /**
   * Opens the page on a draft, which is empty unless given. `draft: null` is a first visit.
   * With `url` it is another server's page, which may ask nothing of any origin but its `hosts`.
   */
  return async (request = {}) => {
    const home = server.url;
    const { url = home, draft = url === home ? "" : null, path = "", ...rest } = request;
    const { wait = true, hosts = [], init, ...options } = rest;
    const { origin } = new URL(url);
    const origins = [
      { origin, localStorage: draft === null ? [] : [storedDraft({ source: draft })] },
    ];
    const context = await browser.newContext({
      permissions: ["clipboard-read", "clipboard-write"],
      storageState: { cookies: [], origins },
      ...options,
    });
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    const faults = [];
    context.on("weberror", (thrown) => faults.push(thrown.error().message));
    context.on("request", (asked) => {
      if (![origin, ...hosts].includes(new URL(asked.url()).origin)) faults.push(asked.url());
    });
    if (init) await page.addInitScript(init);
    onTestFinished(async () => {
      await context.close();
      expect(faults, "uncaught errors, or requests to other hosts").toEqual([]);
    });
    await page.goto(url + path);
    const playground = new PlaygroundPage(page);
    if (wait) await playground.idle();
    return playground;
  };
}
