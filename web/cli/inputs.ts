// The user's files: finding them, reading them, and replacing them.
import * as fs from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { decodeSource } from "../engine/encoding.ts";
import type { FileSource } from "../engine/index.ts";
import { Notebook } from "../engine/notebook.ts";
import { CliError } from "./arguments.ts";

export interface Input {
  /** As the user named it, or "<stdin>". */
  file: string;
  source: string;
  isNotebook: boolean;
  files: FileSource;
  /** The file's bytes, were this its source. */
  encode(source: string): Uint8Array;
}

const NOT_THE_USERS = /^(\..*|node_modules|__pycache__|site-packages|venv)$/;

/** "no such file or directory", out of Node's "ENOENT: no such file or directory, open 'x'". */
export function reasonOf(failure: unknown): string {
  return (failure as Error).message.replace(/^E[A-Z]+: (.*?), \w+( '.*)?$/s, "$1");
}

export function isFolder(path: string): boolean {
  return attempt(() => fs.statSync(path).isDirectory()) ?? false;
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The scripts and notebooks under a folder, in order. Links to folders are not followed. */
export function programsIn(folder: string): string[] {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !NOT_THE_USERS.test(entry.name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return programsIn(path);
      return /\.(py|ipynb)$/.test(entry.name) ? [path] : [];
    });
}

/** The files under a folder and no others, wherever a link may point. */
export function filesUnder(folder: string): FileSource {
  const root = fs.realpathSync(folder);
  const within = <T>(path: string, read: (real: string) => T | undefined): T | undefined =>
    attempt(() => {
      const real = fs.realpathSync(join(root, path));
      return real === root || real.startsWith(join(root, sep)) ? read(real) : undefined;
    });
  return {
    read: (path) =>
      within(path, (real) => (fs.statSync(real).isFile() ? fs.readFileSync(real) : undefined)),
    list: (path) => within(path, (real) => fs.readdirSync(real)),
  };
}

export function readInput(path: string): Input {
  const file = path === "-" ? "<stdin>" : path;
  try {
    const { text, encode } = decodeSource(fs.readFileSync(path === "-" ? 0 : path));
    const notebook = path.endsWith(".ipynb") ? new Notebook(text) : undefined;
    return {
      file,
      source: notebook?.source ?? text,
      isNotebook: notebook !== undefined,
      files: filesUnder(dirname(path)),
      encode: (source) => encode(notebook?.withSource(source) ?? source),
    };
  } catch (failure) {
    throw new CliError("InputError", `cannot read ${file}: ${reasonOf(failure)}`);
  }
}

/** Writes a file whole or not at all, keeping its permissions and any link to it. */
export function writeAtomically(path: string, bytes: Uint8Array): void {
  const target = attempt(() => fs.realpathSync(path)) ?? path;
  const draft = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
  try {
    const old = fs.statSync(target, { throwIfNoEntry: false });
    if (old) fs.accessSync(target, fs.constants.W_OK);
    fs.writeFileSync(draft, bytes, { flag: "wx", flush: true });
    if (old) fs.chmodSync(draft, old.mode);
    fs.renameSync(draft, target);
  } catch (failure) {
    attempt(() => fs.rmSync(draft));
    throw new CliError("OutputError", `cannot write ${path}: ${reasonOf(failure)}`);
  }
}
