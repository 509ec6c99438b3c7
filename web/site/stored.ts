// What users keep: share links, the draft, and lesson progress. Each names its format's version.
// Every version that was ever released must go on opening; tests/node/stored.test.js has samples.
import type { BackendChoice, ModeChoice } from "../ui/panels/toolbar.ts";

export interface Program {
  source: string;
  tf: ModeChoice;
  backend: BackendChoice;
  /** Sibling modules, by file name. Data files are not stored. */
  modules?: Record<string, string>;
}

const VERSION = 1;
const DRAFT_KEY = "graphloop.draft";
/** A few kilobytes of link could otherwise unpack to gigabytes. */
const MOST_UNPACKED_BYTES = 8 * 2 ** 20;

function toProgram(stored: Partial<Program> | null): Program {
  if (typeof stored?.source !== "string") throw new Error("it holds no program");
  const modules = Object.entries(stored.modules ?? {}).filter(
    ([, text]) => typeof text === "string",
  );
  const oneOf = <T>(value: T | undefined, allowed: T[]) => allowed.find((v) => v === value);
  return {
    source: stored.source,
    tf: oneOf(stored.tf, ["1", "2"]) ?? "auto",
    backend: oneOf(stored.backend, ["eigen", "wasm", "webgpu"]) ?? "auto",
    ...(modules.length > 0 && { modules: Object.fromEntries(modules) }),
  };
}

function requireKnown(version: unknown): void {
  if (Number(version) !== VERSION) throw new Error("it was made by a newer graphloop");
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

export const isLink = (fragment: string): boolean => /^v\d+=/.test(fragment);

/** Throws an Error that says what is wrong with the link. */
export async function unpackLink(fragment: string): Promise<Program> {
  const [, version, data = ""] = fragment.match(/^v(\d+)=([\w-]*)/) ?? [];
  requireKnown(version);
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MOST_UNPACKED_BYTES) throw new RangeError("too large");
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
    throw new Error(
      size > MOST_UNPACKED_BYTES
        ? "it unpacks to more than the limit of 8 MB"
        : "it is damaged, or was cut short when it was copied",
    );
  }
}

function loadVersioned(
  storage: Storage,
  key: string,
): Partial<Program & LessonProgress> | undefined {
  const text = storage.getItem(key);
  if (text === null) return undefined;
  const stored = JSON.parse(text);
  requireKnown(stored?.version);
  return stored;
}

/** Throws if the browser refuses, as it does when its storage is full or turned off. */
export function saveDraft(storage: Storage, program: Program): void {
  storage.setItem(DRAFT_KEY, JSON.stringify({ version: VERSION, ...program }));
}

/** Throws if there is a draft that cannot be read. */
export function loadDraft(storage: Storage): Program | undefined {
  const stored = loadVersioned(storage, DRAFT_KEY);
  return stored && toProgram(stored);
}

export interface LessonProgress {
  source: string;
  /** Whether its goal has ever been met. */
  done: boolean;
}

const lessonKey = (name: string): string => `graphloop.lesson.${name}`;

export function saveProgress(storage: Storage, name: string, progress: LessonProgress): void {
  storage.setItem(lessonKey(name), JSON.stringify({ version: VERSION, ...progress }));
}

/** Throws if there is progress that cannot be read. */
export function loadProgress(storage: Storage, name: string): LessonProgress | undefined {
  const stored = loadVersioned(storage, lessonKey(name));
  return stored && { source: toProgram(stored).source, done: stored.done === true };
}
