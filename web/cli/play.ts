// `graphloop play`: serves the built site, and nothing else, to this machine alone.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { CliError, type Invocation, wholeNumber } from "./arguments.ts";
import type { ExitStatus } from "./batch.ts";
import { filesUnder } from "./disk.ts";

/** Browsers keep drafts by origin, so the port should be the same from one day to the next. */
const USUAL_PORT = 4173;
const PORTS_TO_TRY = 20;

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".woff2": "font/woff2",
};

function pathOf(url = "/"): string {
  try {
    return decodeURIComponent(new URL(url, "http://localhost").pathname).replace(
      /\/$/,
      "/index.html",
    );
  } catch {
    return "";
  }
}

function siteServer(): Server {
  const folder = "site";
  const site = filesUnder(fileURLToPath(new URL(folder, import.meta.url)));
  return createServer((request, response) => {
    const path = pathOf(request.url);
    const body = site.read(path);
    response.writeHead(body ? 200 : 404, {
      "Content-Type": (body && TYPES[extname(path)]) || "text/plain; charset=utf-8",
      "Cache-Control": "no-cache",
      // The files are public, and a page elsewhere may try the embed from here.
      "Access-Control-Allow-Origin": "*",
      "X-Content-Type-Options": "nosniff",
    });
    response.end(body ?? "Not found\n");
  });
}

async function listen(server: Server, chosen: number | undefined): Promise<void> {
  for (let port = chosen ?? USUAL_PORT; ; port++) {
    try {
      await once(server.listen(port, "127.0.0.1"), "listening");
      return;
    } catch (failure) {
      if (chosen === undefined && port < USUAL_PORT + PORTS_TO_TRY) continue;
      throw new CliError("UsageError", `cannot use port ${port}: ${(failure as Error).message}`);
    }
  }
}

function openBrowser(url: string): void {
  const openers: Record<string, string> = { darwin: "open", win32: "explorer" };
  const opener = spawn(openers[process.platform] ?? "xdg-open", [url], {
    stdio: "ignore",
    detached: true,
  });
  opener.on("error", () => console.error("No browser could be started, so open that address."));
  opener.unref();
}

export async function playCommand({ flags }: Invocation): Promise<ExitStatus> {
  const server = siteServer();
  await listen(server, wholeNumber(flags, "port"));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  console.log(`The playground is at ${url} (Ctrl-C ends it)`);
  if (!flags["no-open"] && !process.env.CI) openBrowser(url);
  await once(server, "close");
  return 0;
}
