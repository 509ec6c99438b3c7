// How the page feels with a million nodes: its longest freeze, and how soon Stop is answered.
import { launchChromium } from "../lib/chromium.js";
import { startPlayground, storedDraft } from "../lib/playground.js";
import { median, printTable } from "./measure.js";

/** @typedef {import("../../web/ui/workbench.ts").Workbench} Workbench */

const ROUNDS = 3;

const chain = (/** @type {string} */ loop) =>
  `import tensorflow as tf\na = b = tf.ones([1000])\n${loop}:\n    a = a * b\nprint(tf.Session().run(a)[0])\n`;

/**
 * Runs in the page. A timer that is always due waits for as long as the thread is busy.
 * @returns {{ end(): number }} `end` gives the longest wait, in milliseconds
 */
export function watchForFreezes() {
  let longest = 0;
  let last = performance.now();
  const ticker = setInterval(() => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  });
  return {
    end() {
      clearInterval(ticker);
      return longest;
    },
  };
}

/**
 * Runs in the page. It presses Stop once the program has a million nodes.
 * @param {Workbench} workbench
 * @param {string} endless
 * @returns {Promise<number[]>} milliseconds until the program has stopped, and until its finding shows
 */
async function timeStop(workbench, endless) {
  const find = (/** @type {string} */ selector) => workbench.shadowRoot?.querySelector(selector);
  const until = async (/** @type {() => unknown} */ holds) => {
    do await new Promise(requestAnimationFrame);
    while (!holds());
    return performance.now();
  };
  workbench.open(endless);
  const nodes = () => Number(find("[data-figure=nodes]")?.textContent.replaceAll(",", ""));
  const pressed = await until(() => nodes() > 1e6 || find("[data-phase=done]"));
  if (!find("[data-phase=running]"))
    throw new Error("The program ended before it could be stopped.");
  find(".stop")?.dispatchEvent(new Event("click"));
  const stopped = await until(() => !find("[data-phase=running]"));
  const diagnosed = await until(() => find(".finding"));
  await until(() => find("[data-phase=done]"));
  return [stopped - pressed, diagnosed - pressed];
}

/**
 * @param {import("playwright-core").Page} tab
 * @returns {Promise<number[]>} one figure for each row of the table, in milliseconds
 */
async function round(tab) {
  const workbench = tab.locator("graphloop-workbench");
  const watch = await tab.evaluateHandle(watchForFreezes);
  await workbench.evaluate(
    (/** @type {Workbench} */ element, source) =>
      new Promise((resolve) => {
        element.addEventListener("run", () => resolve(undefined), { once: true });
        element.open(source);
      }),
    chain("for i in range(10**6)"),
  );
  await tab.locator(".box.loop").click();
  await tab.locator(".box.rest").waitFor();
  await tab.locator("input[type=range]").fill("1");
  const freeze = await watch.evaluate(({ end }) => end());
  return [freeze, ...(await workbench.evaluate(timeStop, chain("while True")))];
}

/** @returns {Promise<void>} */
export async function page() {
  const browser = await launchChromium();
  const { url, stop } = await startPlayground();
  try {
    const tab = await browser.newPage();
    // An empty draft, so that the first round pays for all that the page draws for the first time.
    await tab.addInitScript(
      ({ name, value }) => localStorage.setItem(name, value),
      storedDraft({ source: "" }),
    );
    await tab.goto(url);
    await tab.locator('[data-phase="done"]').waitFor();
    /** @type {number[][]} */
    const rounds = [];
    while (rounds.length < ROUNDS) rounds.push(await round(tab));
    const rows = [
      "The main thread's longest pause, from the run to opening the loop's box",
      "From Stop until the page shows that the program has ended",
      "From Stop until its finding is shown",
    ].map((label, i) => {
      const times = rounds.map((figures) => figures[i] ?? Number.NaN);
      return [label, ...[median(times), Math.max(...times)].map((ms) => `${Math.round(ms)} ms`)];
    });
    printTable(["With a million nodes", `Median of ${ROUNDS}`, "Worst"], rows);
  } finally {
    stop();
    await browser.close();
  }
}
