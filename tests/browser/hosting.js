// Static servers such as other people have: a folder under some path, or a page made for one test.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { onTestFinished } from "vitest";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** `read` gives the body at a path, if there is one. The server lasts as long as the test. */
async function serve(read, headers) {
  const served = [];
  const missing = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html");
    const body = await read(path);
    (body === undefined ? missing : served).push(path);
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(body === undefined ? 404 : 200, { "Content-Type": type, ...headers });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, served, missing };
}

/** The built site, as a CDN serves it: under a path, to any origin, with no other header. */
export async function serveSite(base = "/some/where/", folder = "dist/site") {
  const read = (path) =>
    path.startsWith(base)
      ? readFile(join(folder, path.slice(base.length))).catch(() => undefined)
      : undefined;
  const server = await serve(read, { "Access-Control-Allow-Origin": "*" });
  return { ...server, url: server.origin + base };
}

export function servePages(pages, headers = {}) {
  return serve((path) => pages[path], headers);
}
