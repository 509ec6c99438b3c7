// Fetches the embedded Python a pack at a time, and keeps it for all the jobs of this thread.
import { FIRST_PACK, PACKS } from "#packs";
import { treesIn } from "./archive.ts";

/** The program is not at fault, and may well run at the next attempt. */
export class PackError extends Error {
  override name = "PackError" as const;
}

const trees = new Map<string, Uint8Array>();
const loading = new Map<string, Promise<void>>();
const loaded = new Set<string>();
let lacking: string | undefined;

/** For the engine. When it gets nothing, its job waits, and `takeLacking` tells for what. */
export function readTree(path: string): Uint8Array | undefined {
  const tree = trees.get(path);
  if (!tree) lacking = path;
  return tree;
}

/** The file that the latest step of a job could not get, if there was one. */
export function takeLacking(): string | undefined {
  const path = lacking;
  lacking = undefined;
  return path;
}

/** A pack is gzipped, since few servers would compress it, and that also shows any damage. */
export async function download(url: string): Promise<Uint8Array> {
  const node = globalThis.process;
  if (node?.getBuiltinModule && url.startsWith("file:")) {
    const file = node.getBuiltinModule("node:fs").readFileSync(new URL(url));
    return node.getBuiltinModule("node:zlib").gunzipSync(file);
  }
  const { ok, status, body } = await fetch(url);
  if (!ok) throw new Error(`the server answered ${status}`);
  const unzipped = new Response(body?.pipeThrough(new DecompressionStream("gzip")));
  return new Uint8Array(await unzipped.arrayBuffer());
}

function load(url: string): Promise<void> {
  const pending =
    loading.get(url) ??
    download(url)
      .then((archive) => {
        for (const { path, tree } of treesIn(archive)) trees.set(path, tree);
        loaded.add(url);
      })
      .finally(() => loading.delete(url));
  loading.set(url, pending);
  return pending;
}

/** Has the first pack come alongside the engine. If it fails, the job that needs it tries again. */
export function preload(): void {
  if (!loaded.has(FIRST_PACK)) load(FIRST_PACK).catch(() => {});
}

/** Waits for the next pack that may have the file, or until `signal` is aborted. */
export function loadPackFor(path: string, signal: AbortSignal | undefined): Promise<void> {
  const later = PACKS.find(([prefix]) => path.startsWith(prefix))?.[1];
  const url = later && loaded.has(FIRST_PACK) ? later : FIRST_PACK;
  return new Promise((resolve, reject) => {
    const fail = ({ message }: Error) => {
      const name = url.slice(url.lastIndexOf("/") + 1).slice(0, 60);
      const why = `A part of graphloop (${name}) could not be loaded: ${message.replace(/\.$/, "")}.`;
      reject(new PackError(`${why} The program is not at fault. Run it again.`));
    };
    if (loaded.has(url)) return fail(new Error(`it does not have ${path}`));
    // A download that hangs must not hold up the next run too.
    const giveUp = () => {
      loading.delete(url);
      resolve();
    };
    signal?.addEventListener("abort", giveUp);
    load(url)
      .then(resolve, fail)
      .finally(() => signal?.removeEventListener("abort", giveUp));
  });
}
