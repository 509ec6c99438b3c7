// Finds a Chromium for the browser tests and the benchmark, or installs Playwright's, and starts it.
import { existsSync } from "node:fs";
import { runPackage } from "./packages.js";
import { SetupError, which } from "./shell.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
];

/** @returns {Promise<string>} the path of the browser */
export async function findChromium() {
  const chosen = process.env.GRAPHLOOP_CHROMIUM;
  if (chosen) {
    if (existsSync(chosen)) return chosen;
    throw new SetupError(`GRAPHLOOP_CHROMIUM is ${chosen}, and there is no such file.`);
  }
  const { chromium } = await import("playwright-core");
  const places = [...NAMES.map(which), MAC_CHROME, chromium.executablePath()];
  const found = places.find((path) => path !== undefined && existsSync(path));
  if (found) return found;
  try {
    runPackage("playwright-core", ["install", "--no-shell", "chromium"]);
    return chromium.executablePath();
  } catch {
    throw new SetupError(
      "The browser tests need Chromium, and it could not be downloaded. Install it with " +
        "`sudo apt-get install chromium` (Debian) or `brew install --cask google-chrome` (macOS), " +
        "or set GRAPHLOOP_CHROMIUM to the path of a Chromium or Chrome.",
    );
  }
}

/**
 * Starts a headless Chromium that asks nothing of the network on its own account.
 * @param {string[]} [flags]
 * @param {{ backForwardCache?: boolean }} [options] users have that cache on, and Playwright off
 * @returns {Promise<import("playwright-core").Browser>}
 */
export async function launchChromium(flags = [], { backForwardCache = false } = {}) {
  const { chromium } = await import("playwright-core");
  return chromium.launch({
    executablePath: await findChromium(),
    args: [...QUIET, ...flags],
    ignoreDefaultArgs: backForwardCache ? ["--disable-back-forward-cache"] : [],
  });
}
