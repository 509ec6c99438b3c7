// Turns the files that a user picks or drops into a program, its modules and its data.
import { decodeSource } from "../engine/encoding.ts";
import { Notebook } from "../engine/notebook.ts";

export interface Opened {
  /** Unset if only data was given, which then joins the program that is open. */
  source?: string;
  /** Modules as text, and data as bytes. */
  files: Record<string, string | Uint8Array>;
}

const MOST_BYTES = 256 * 2 ** 20;

async function read(file: File): Promise<string | Uint8Array> {
  try {
    if (file.size > MOST_BYTES) throw new Error("it is larger than the limit of 256 MB.");
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (!/\.(py|ipynb)$/i.test(file.name)) return bytes;
    const { text } = decodeSource(bytes);
    return /\.ipynb$/i.test(file.name) ? new Notebook(text).source : text;
  } catch (failure) {
    throw new Error(`${file.name} cannot be opened: ${(failure as Error).message}`);
  }
}

/** Only a dotted name's first part can be a sibling: `import tensorflow.mnist` needs no mnist.py. */
function imports(source: string, file: string): boolean {
  const statements = source.matchAll(
    /^[ \t]*(?:from[ \t]+(\S+)[ \t]+import|import[ \t]+([^#;\n]*))/gm,
  );
  return Array.from(statements, ([, from, list]) => from ?? list ?? "")
    .flatMap((list) => list.split(","))
    .some((module) => `${module.match(/\p{IDC}+/u)}.py` === file);
}

/** The program is the script that nothing imports: neither the others, nor the one that is open. */
export async function openFiles(chosen: File[], current: string): Promise<Opened> {
  const entries = await Promise.all(
    chosen.map(async (file) => [file.name, await read(file)] as const),
  );
  const scripts = entries.filter(
    (entry): entry is [string, string] => typeof entry[1] === "string",
  );
  const sources = [current, ...scripts.map(([, text]) => text)];
  const main = scripts.find(([name]) => !sources.some((source) => imports(source, name)));
  return {
    source: main?.[1],
    files: Object.fromEntries(entries.filter((entry) => entry !== main)),
  };
}
