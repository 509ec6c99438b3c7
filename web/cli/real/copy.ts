// A copy of a project in which a job can run again and again, each time from the same files. No link
// leads out of it, so nothing that the job writes there reaches the user's own.
import * as fs from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { attempt, realPath } from "../disk.ts";

export interface Room {
  bytes: number;
  files: number;
}

const ROOM: Room = { bytes: 2 ** 30, files: 50_000 };
const NOT_THE_JOBS = /^(\.git|\.hg|\.svn|node_modules|__pycache__)$/;
const MARKS_OF_AN_ENVIRONMENT = ["pyvenv.cfg", "conda-meta"];

interface Entry {
  way: string;
  /** The real path of a file or folder; for a link within the project, what it holds. */
  source: string;
  kind: "folder" | "file" | "link";
  bytes: number;
}

export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== "..";
}

/** Nearest the top first. What a link leads to outside the project is taken for a part of it. */
function entriesOf(root: string, home: string, most: number): Entry[] {
  const entries: Entry[] = [{ way: "", source: root, kind: "folder", bytes: 0 }];
  const entered = new Map([[root, ""]]);
  for (const folder of entries) {
    if (folder.kind !== "folder" || entries.length > most) continue;
    for (const name of attempt(() => fs.readdirSync(folder.source)) ?? []) {
      const [way, named] = [join(folder.way, name), join(folder.source, name)];
      const source = realPath(named);
      const stats = attempt(() => fs.statSync(source));
      const isEnvironment = () =>
        MARKS_OF_AN_ENVIRONMENT.some((mark) => fs.existsSync(join(source, mark)));
      if (!stats || NOT_THE_JOBS.test(name) || isWithin(source, home)) continue;
      const twin =
        source !== named && isWithin(source, root) ? relative(root, source) : entered.get(source);
      if (twin !== undefined) {
        entries.push({ way, source: relative(dirname(way), twin) || ".", kind: "link", bytes: 0 });
      } else if (stats.isFile()) {
        entries.push({ way, source, kind: "file", bytes: stats.size });
      } else if (stats.isDirectory() && !isEnvironment() && !isWithin(root, source)) {
        entered.set(source, way);
        entries.push({ way, source, kind: "folder", bytes: 0 });
      }
    }
  }
  return entries;
}

/** The files for which there is no room. Python's come first, and then the smallest. */
function tooLarge(entries: Entry[], room: Room): Set<Entry> {
  const weight = ({ way, bytes }: Entry) => (way.endsWith(".py") ? -1 : bytes);
  const files = entries.filter(({ kind }) => kind === "file").sort((a, b) => weight(a) - weight(b));
  let bytes = 0;
  return new Set(
    files.filter((file, index) => {
      bytes += file.bytes;
      return bytes > room.bytes || index >= room.files;
    }),
  );
}

function stampOf(stats: fs.Stats): string {
  return stats.isDirectory() ? "folder" : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}

/** Also what a job has made read-only. */
export function removeAll(path: string): void {
  const open = (one: string): void => {
    if (!attempt(() => fs.lstatSync(one).isDirectory())) return;
    attempt(() => fs.chmodSync(one, 0o700));
    for (const name of fs.readdirSync(one)) open(join(one, name));
  };
  const remove = () => fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch {
    open(path);
    remove();
  }
}

export class Copy {
  readonly leftOut: string[];
  readonly #entries: Entry[];
  readonly #stamps = new Map<string, string>();
  #edited = new Set<string>();

  /** Both are real paths. All of the folder that holds `top` is left out, should it be in `root`. */
  constructor(
    readonly root: string,
    readonly top: string,
    room = ROOM,
  ) {
    const entries = entriesOf(root, dirname(top), 4 * room.files);
    const left = tooLarge(entries, room);
    this.#entries = entries.filter((entry) => !left.has(entry));
    this.leftOut = [...left].map(({ way }) => way).reverse();
  }

  /** Where a path of the project is in the copy. */
  pathOf(real: string): string {
    return join(this.top, relative(this.root, real));
  }

  /** All that is not as `reset` left it, each folder before what it holds. */
  #changed(way = ""): { way: string; isFile: boolean }[] {
    const stats = attempt(() => fs.lstatSync(join(this.top, way)));
    if (!stats) return [];
    const names = stats.isDirectory() ? attempt(() => fs.readdirSync(join(this.top, way))) : [];
    const within = (names ?? []).sort().flatMap((name) => this.#changed(join(way, name)));
    const isAsLeft = this.#stamps.get(way) === stampOf(stats);
    return isAsLeft ? within : [{ way, isFile: stats.isFile() }, ...within];
  }

  /** The files that were made or changed since `reset`, by their ways from the top. */
  written(): string[] {
    return this.#changed().flatMap(({ way, isFile }) =>
      isFile && !this.#edited.has(way) ? way : [],
    );
  }

  /** Undoes what the last job did, and gives some files, by real path, other contents. */
  reset(edited: ReadonlyMap<string, Uint8Array>): void {
    const ways = new Set([...edited.keys()].map((real) => relative(this.root, real)));
    // The outermost go first, so that no link of the job's making is followed.
    for (const way of [...this.#changed().map(({ way }) => way), ...this.#edited, ...ways])
      removeAll(join(this.top, way));
    this.#edited = ways;
    for (const { way, source, kind } of this.#entries) {
      const path = join(this.top, way);
      if (attempt(() => fs.lstatSync(path))) continue;
      if (kind === "folder") fs.mkdirSync(path);
      else if (kind === "link") fs.symlinkSync(source, path);
      else if (ways.has(way)) fs.writeFileSync(path, edited.get(source) ?? "");
      else if (attempt(() => fs.accessSync(source, fs.constants.R_OK) ?? true))
        fs.copyFileSync(source, path, fs.constants.COPYFILE_FICLONE);
      else continue;
      this.#stamps.set(way, stampOf(fs.lstatSync(path)));
    }
  }
}
