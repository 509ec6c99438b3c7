// Serves the built playground for a test or a benchmark, and gives it a draft to open on.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { ROOT } from "./shell.js";

/**
 * Starts `graphloop play` on a free port.
 * @param {string} [cli] the command line's file
 * @returns {Promise<{ url: string, stop: () => void }>}
 */
export async function startPlayground(cli = join(ROOT, "dist", "cli.js")) {
  const server = spawn(process.execPath, [cli, "play", "--port", "0", "--no-open"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [said] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  const url = String(said).match(/http:\S+/)?.[0];
  if (!url) throw new Error(`graphloop play did not start: ${said}`);
  return { url, stop: () => void server.kill() };
}

/**
 * The item of `localStorage` that holds a draft. Its format is a released one, which every later
 * playground must open.
 * @param {{ source: string, backend?: string }} program
 * @returns {{ name: string, value: string }}
 */
export function storedDraft(program) {
  return { name: "graphloop.draft", value: JSON.stringify({ version: 1, ...program }) };
}
