// Serves the built playground for a test or a benchmark.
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
