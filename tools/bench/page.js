// How the page feels with a million nodes: its longest freeze, and how soon Stop is answered.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";
import { findChromium } from "../lib/chromium.js";
import { ROOT } from "../lib/shell.js";
import { duration, printTable } from "./measure.js";

const chain = (/** @type {string} */ turns) =>
  `import tensorflow as tf\na = b = tf.ones([1000])\nfor i in range(${turns}):\n    a = a * b\nprint(tf.Session().run(a)[0])\n`;

/**
 * Runs in the page.
 * @param {import("../../web/ui/workbench.ts").Workbench} workbench
 * @param {string[]} programs one that ends, and one that must be stopped
 * @returns {Promise<{ freeze: number, stop: number }>} in milliseconds
 */
async function handle(workbench, [million = "", endless = ""]) {
  const text = (/** @type {string} */ selector) =>
    workbench.shadowRoot?.querySelector(selector)?.textContent ?? "";
  const until = async (/** @type {() => boolean} */ holds) => {
    do await new Promise(requestAnimationFrame);
    while (!holds());
  };
  let freeze = 0;
  let last = performance.now();
  const ticker = setInterval(() => {
    freeze = Math.max(freeze, performance.now() - last);
    last = performance.now();
  });
  workbench.open(million);
  await until(() => text("[role=status]").includes("Ran in"));
  clearInterval(ticker);

  workbench.open(endless);
  await until(
    () =>
      Number(text("[data-figure=nodes]").replaceAll(",", "")) > 1e6 &&
      text("[role=status]").includes("Running"),
  );
  const pressed = performance.now();
  workbench.stop();
  await until(() => !text("[role=status]").includes("Running"));
  return { freeze, stop: performance.now() - pressed };
}

/** @returns {Promise<void>} */
export async function page() {
  const browser = await chromium.launch({
    executablePath: await findChromium(),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
  });
  const server = spawn(process.execPath, ["dist/cli.js", "play", "--port", "0", "--no-open"], {
    cwd: ROOT,
  });
  try {
    const tab = await (async () => {
      const url = String(await once(server.stdout, "data")).match(/http:\S+/)?.[0];
      const opened = await browser.newPage();
      await opened.goto(`${url}#example=op-per-step`);
      return opened;
    })();
    await tab.locator('[data-phase="done"]').waitFor();
    const { freeze, stop } = await tab
      .locator("graphloop-workbench")
      .evaluate(handle, [chain("10**6"), chain("10**9")]);
    printTable(
      ["With a million nodes", "Time"],
      [
        ["The main thread's longest pause", duration(freeze / 1000)],
        ["From Stop until the page shows that the program has ended", duration(stop / 1000)],
      ],
    );
  } finally {
    server.kill();
    await browser.close();
  }
}
