// A program with its settings, and the share link that holds one. Every version of the format that
// was ever released must go on opening; tests/node/stored.test.js has samples.
import type { BackendChoice, ModeChoice } from "./panels/toolbar.ts";

export interface Program {
  source: string;
  tf: ModeChoice;
  backend: BackendChoice;
  /** The path of `source` among the modules, if it has a name. */
  file?: string;
  /** The other text files, by their paths. A link holds no data files. */
  modules?: Record<string, string>;
  /** The calls that trace a function which nothing calls, if the user has written them. */
  example?: string;
}

export const VERSION = 1;
/** A few kilobytes of link could otherwise unpack to gigabytes. */
export const MOST_UNPACKED_BYTES = 8 * 2 ** 20;
/** Firefox opens no address of more than 2 ** 20 characters, and Chrome none of twice that. */
export const MOST_LINK_LENGTH = 1_000_000;

export function toProgram(stored: Partial<Program> | null): Program {
  if (typeof stored?.source !== "string") throw new Error("it holds no program");
  const modules = Object.entries(stored.modules ?? {}).filter(
    ([, text]) => typeof text === "string",
  );
  const oneOf = <T>(value: T | undefined, allowed: T[]) => allowed.find((v) => v === value);
  return {
    source: stored.source,
    tf: oneOf(stored.tf, ["1", "2"]) ?? "auto",
    backend: oneOf(stored.backend, ["eigen", "wasm", "webgpu"]) ?? "auto",
    ...(typeof stored.file === "string" && stored.file !== "" && { file: stored.file }),
    ...(modules.length > 0 && { modules: Object.fromEntries(modules) }),
    ...(typeof stored.example === "string" && { example: stored.example }),
  };
}

export function requireKnown(version: unknown): void {
  if (Number(version) === VERSION) return;
  throw new Error(Number(version) > VERSION ? "it was made by a newer graphloop" : "it is damaged");
}

/** The fragment of a share link, without its `#`: `v1=` and deflated JSON in base64url. */
export async function packLink(program: Program): Promise<string> {
  const packed = new Blob([JSON.stringify(program)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `v${VERSION}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** The fragment of a link to the program, unless that would be too large to open. */
export async function linkTo(program: Program): Promise<string | undefined> {
  if (new Blob([JSON.stringify(program)]).size > MOST_UNPACKED_BYTES) return undefined;
  const fragment = await packLink(program);
  return fragment.length <= MOST_LINK_LENGTH ? fragment : undefined;
}

/** Mail and chat programs escape the punctuation of a link that passes through them. */
export const unescaped = (fragment: string): string =>
  fragment.replace(/%[2-7][\da-f]/gi, decodeURIComponent);

export const isLink = (fragment: string): boolean => /^v\d+=/.test(unescaped(fragment));

/** Throws an Error that says what is wrong with the link: a RangeError if it is only too large. */
export async function unpackLink(
  fragment: string,
  mostBytes = MOST_UNPACKED_BYTES,
): Promise<Program> {
  if (!isLink(fragment)) throw new Error("its address holds no program");
  const [, version, data = ""] = unescaped(fragment).match(/^v(\d+)=([\w-]*)/) ?? [];
  requireKnown(version);
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > mostBytes) throw new RangeError("too large");
      stream.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (c) =>
      c.charCodeAt(0),
    );
    const text = new Blob([bytes])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"))
      .pipeThrough(limit);
    return toProgram(await new Response(text).json());
  } catch {
    throw size > mostBytes
      ? new RangeError(`it unpacks to more than the limit of ${mostBytes / 2 ** 20} MB`)
      : new Error("it is damaged, or was cut short when it was copied");
  }
}
