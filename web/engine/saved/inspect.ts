// `inspect`: streams one or two saved graphs through the inspector, which is loaded only then.
import type { Picture } from "../picture.ts";
import { stepOf } from "./files.ts";
import type { Inspector } from "./inspector.d.ts";
import type { SavedReport } from "./report.ts";

/** A stream of Node's is such an iterable. */
export type SavedContents = Uint8Array | Blob | AsyncIterable<Uint8Array>;
/** A `File` has its name with it. */
export type SavedFile = SavedContents | { name: string; contents: SavedContents };

export interface InspectOptions {
  /** Another file of the same job. The report is then on this one, and says what was added. */
  later?: SavedFile;
  /** The training steps of the two files, where their names do not end in them. */
  steps?: [earlier: number, later: number];
  /** The report is then on what was read, and its `ending` is "stopped". */
  signal?: AbortSignal;
  onProgress?(progress: { file: string; bytes: number; nodes: number }): void;
  /** Gets the graph and its largest functions, folded. That takes about 100 bytes for each node. */
  onPicture?(pictures: Picture[]): void;
}

interface Named {
  name: string;
  contents: SavedContents;
}

const SLICE_MS = 20;
const BLOB_PIECE = 2 ** 22;

/** Each inspection has an instance of its own, whose memory goes with it. */
async function newInspector(): Promise<Inspector> {
  const { default: create } = await import("#inspector");
  const fs = globalThis.process?.getBuiltinModule?.("node:fs");
  // Browsers fetch the file themselves, and a bundler must not see this URL.
  const name = "inspector.wasm";
  const module = fs && (await WebAssembly.compile(fs.readFileSync(new URL(name, import.meta.url))));
  const made = await create({
    instantiateWasm:
      module && ((imports, receive) => receive(new WebAssembly.Instance(module, imports), module)),
  });
  return new made.Inspector();
}

function named(file: SavedFile, fallback: string): Named {
  const { name = fallback, contents = file as SavedContents } = Object(file) as Partial<Named>;
  const isReadable =
    contents instanceof Uint8Array ||
    contents instanceof Blob ||
    Symbol.asyncIterator in Object(contents);
  if (isReadable && typeof name === "string") return { name, contents };
  throw new TypeError(
    "A saved graph must be a Uint8Array, a Blob, a stream or { name, contents }.",
  );
}

async function* piecesOf(contents: SavedContents): AsyncIterable<Uint8Array> {
  if (contents instanceof Uint8Array) yield contents;
  else if (!(contents instanceof Blob)) yield* contents;
  else {
    for (let at = 0; at < contents.size; at += BLOB_PIECE)
      yield new Uint8Array(await contents.slice(at, at + BLOB_PIECE).arrayBuffer());
  }
}

/** False if it was stopped. */
async function feed(inspector: Inspector, file: Named, options: InspectOptions): Promise<boolean> {
  let bytes = 0;
  let pause = performance.now() + SLICE_MS;
  for await (let piece of piecesOf(file.contents)) {
    if (!(piece instanceof Uint8Array)) throw new TypeError("A stream must give bytes, not text.");
    while (piece.length > 0) {
      if (options.signal?.aborted) return false;
      const room = inspector.room();
      const size = Math.min(room.length, piece.length);
      room.set(piece.subarray(0, size));
      piece = piece.subarray(size);
      bytes += size;
      if (!inspector.take(size)) return true;
      if (performance.now() < pause) continue;
      options.onProgress?.({ file: file.name, bytes, nodes: inspector.nodes() });
      await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
      pause = performance.now() + SLICE_MS;
    }
  }
  return true;
}

function checkSteps({ steps, later }: InspectOptions): void {
  if (steps === undefined) return;
  const areCounts = Array.isArray(steps) && steps.every((step) => Number.isSafeInteger(step));
  if (!later || !areCounts || steps.length !== 2 || steps[0] < 0 || steps[0] >= steps[1])
    throw new TypeError("steps must be two rising whole numbers, one for each of two files.");
}

/** Finds what is large and what repeats in a GraphDef, a .meta file, a SavedModel or an event file. */
export async function inspect(file: SavedFile, options: InspectOptions = {}): Promise<SavedReport> {
  const { later, onPicture } = options;
  checkSteps(options);
  const files = [named(file, "graph"), ...(later ? [named(later, "later graph")] : [])];
  const steps = options.steps?.slice() ?? files.flatMap(({ name }) => stepOf(name) ?? []);
  // A shell lists step 10000 before step 5000.
  if ((steps[0] ?? 0) > (steps[1] ?? Infinity)) for (const list of [files, steps]) list.reverse();

  const started = performance.now();
  const inspector = await newInspector();
  let isWhole = true;
  for (const each of files) {
    inspector.open(each.name, onPicture !== undefined && each === files.at(-1));
    isWhole = await feed(inspector, each, options);
    inspector.close(isWhole);
    if (!isWhole) break;
  }
  const [earlierStep = 0, laterStep = earlierStep] = steps;
  const report: SavedReport = JSON.parse(inspector.report(earlierStep, laterStep));
  onPicture?.(JSON.parse(inspector.pictures()));
  return { ...report, seconds: (performance.now() - started) / 1000 };
}
