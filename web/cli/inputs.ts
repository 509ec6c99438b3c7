// A program as it was read from disk, with the modules that it imports. A fix is made against
// those bytes, and not against what the files hold by the time it is done.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import type { FileSource, FixReport } from "../engine/index.ts";
import { Notebook } from "../engine/notebook.ts";
import { CliError } from "./arguments.ts";
import { decodeFile, encodeLike } from "./codec.ts";
import { attempt, filesUnder, linksToHidden, realPath, reasonOf } from "./disk.ts";
import type { Change } from "./writing.ts";

export interface Input {
  /** As the user named it, or "<stdin>". */
  file: string;
  source: string;
  notebook: Notebook | undefined;
  files: FileSource;
  /** What a fix of this input does to each file. */
  changes(report: FixReport): Required<Change>[];
}

/** Changes that were not written, by real path. Their files are read as if they had been. */
export type Pending = Map<string, Required<Change>>;

function open(path: string, file: string, pending?: Pending): Input {
  if (linksToHidden(path)) throw new Error("it is a link to a hidden file or into a hidden folder");
  const folder = realPath(dirname(path));
  const disk = filesUnder(folder);
  const seen = new Map<string, Uint8Array>();
  const readOnce = <T extends Uint8Array | undefined>(real: string, read: () => T) => {
    const bytes = seen.get(real) ?? pending?.get(real)?.after ?? read();
    if (bytes) seen.set(real, bytes);
    return bytes;
  };

  const own = path === "-" ? file : realPath(path);
  const text = decodeFile(readOnce(own, () => fs.readFileSync(path === "-" ? 0 : path)));
  const notebook = /\.ipynb$/i.test(path) ? new Notebook(text) : undefined;
  const source = notebook?.source ?? text;

  /** The engine reads only UTF-8, and a module may be saved in any encoding. */
  const read = (name: string): Uint8Array | undefined => {
    const onDisk = disk.read(name);
    if (!onDisk || !name.endsWith(".py")) return onDisk;
    const bytes = readOnce(realPath(join(folder, name)), () => onDisk);
    return attempt(() => Buffer.from(decodeFile(bytes))) ?? bytes;
  };

  const change = (name: string, real: string, fixed: () => string): Required<Change> => {
    try {
      const before = seen.get(real);
      if (!before) throw new Error("it is not the file that was read");
      return { file: name, real, before, after: encodeLike(before, fixed()) };
    } catch (failure) {
      throw new CliError("OutputError", `cannot fix ${name}: ${reasonOf(failure)}`);
    }
  };

  const changes = (report: FixReport): Required<Change>[] => {
    const all = Object.entries(report.changedFiles).map(([name, fixed]) =>
      change(join(dirname(path), name), realPath(join(folder, name)), () => fixed),
    );
    if (report.source !== source) {
      all.unshift(change(file, own, () => notebook?.withSource(report.source) ?? report.source));
    }
    if (new Set(all.map(({ real }) => real)).size === all.length) return all;
    throw new CliError("OutputError", `cannot fix ${file}: it edits one file under two names`);
  };

  return { file, source, notebook, files: { read, list: disk.list }, changes };
}

export function readInput(path: string, pending?: Pending): Input {
  const file = path === "-" ? "<stdin>" : path;
  try {
    return open(path, file, pending);
  } catch (failure) {
    throw new CliError("InputError", `cannot read ${file}: ${reasonOf(failure)}`);
  }
}
