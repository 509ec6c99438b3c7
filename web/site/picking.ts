// Reads what a user picks or drops, be it files, a folder or a zip.
import { isWithin, type Original } from "../ui/project.ts";
import { originalOf } from "./originals.ts";

export interface Picked {
  files: Map<string, Original>;
  /** The folder that held them all, whose name their paths leave out. */
  folder?: string;
  /** Whether it was a folder or a zip, which is a project of its own. */
  isWhole: boolean;
}

export type Chosen = [path: string, file: File];

const MOST_BYTES = 256 * 2 ** 20;
const MOST_FILES = 5000;
/** The folders that tools make, which would dwarf the project. */
const NOT_THE_USERS = /(^|\/)(\.[^/]+|node_modules|__pycache__|__MACOSX|site-packages|venv)\//;

/** Says whether to take a file, and throws once there is too much, before that is read. */
type Gate = (path: string, size: number) => boolean;

function newGate(): Gate {
  let [bytes, files] = [0, 0];
  return (path, size) => {
    if (!isWithin(path) || NOT_THE_USERS.test(path)) return false;
    bytes += size;
    files += 1;
    if (bytes > MOST_BYTES) throw new Error(`with ${path}, it is over the limit of 256 MB.`);
    if (files > MOST_FILES) throw new Error("it has more files than the limit of 5,000.");
    return true;
  };
}

async function filesUnder(entry: FileSystemEntry, path: string, admits: Gate): Promise<Chosen[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return admits(path, 0) ? [[path, file]] : [];
  }
  if (NOT_THE_USERS.test(`${path}/`)) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Chosen[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return found;
    for (const inner of batch)
      found.push(...(await filesUnder(inner, `${path}/${inner.name}`, admits)));
  }
}

async function unzipped(zip: Uint8Array): Promise<[string, Uint8Array][]> {
  const { unzipSync } = await import("fflate");
  const admits = newGate();
  // The zips that older Windows tools make have backslashes.
  const pathOf = (name: string) => name.replaceAll("\\", "/").replace(/^\.\//, "");
  const files = unzipSync(zip, {
    filter: ({ name, size, originalSize }) => admits(pathOf(name), Math.max(size, originalSize)),
  });
  return Object.entries(files).map(([name, bytes]) => [pathOf(name), bytes]);
}

/** Rejects with the reason, if they cannot be read. */
export async function readChosen(chosen: Chosen[]): Promise<Picked> {
  const admits = newGate();
  for (const [path, file] of chosen) admits(path, file.size);
  let files = (await Promise.all(
    chosen.map(async ([path, file]) => [path, new Uint8Array(await file.arrayBuffer())] as const),
  )) as [string, Uint8Array][];
  const zip = files.length === 1 && files.find(([path]) => /^[^/]*\.zip$/i.test(path));
  if (zip) files = await unzipped(zip[1]);
  if (files.length === 0) throw new Error("it holds no files.");
  const top = files[0]?.[0].match(/^[^/]*\//)?.[0];
  const isOneFolder = top !== undefined && files.every(([path]) => path.startsWith(top));
  // A package is imported by its name, so that stays in the paths.
  const isPackage = files.some(([path]) => /^\p{IDC}+\/__init__\.py$/u.test(path));
  const folder = isOneFolder && !isPackage ? top.slice(0, -1) : undefined;
  const originals = new Map<string, Original>();
  for (const [whole, bytes] of files) {
    const path = folder ? whole.slice(folder.length + 1) : whole;
    originals.set(path, await originalOf(path, bytes));
  }
  return { files: originals, folder, isWhole: isOneFolder || Boolean(zip) };
}

/** Their sizes count only once they are read, since a saved graph may have any. */
export async function listPicked(files: Iterable<File>): Promise<Chosen[]> {
  const admits = newGate();
  const chosen = Array.from(files, (file): Chosen => [file.webkitRelativePath || file.name, file]);
  return chosen.filter(([path]) => admits(path, 0));
}

/** Must be called while the drop is being handled, after which the browser empties it. */
export async function listDropped({ items, files }: DataTransfer): Promise<Chosen[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return listPicked(files);
  const admits = newGate();
  const found = await Promise.all(entries.map((entry) => filesUnder(entry, entry.name, admits)));
  return found.flat();
}
