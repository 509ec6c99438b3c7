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
function reasonOf(failure: unknown): string {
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

/** Where a path really leads, if that is within `root`, which is itself a real path. */
function realPathWithin(root: string, path: string): string | undefined {
  const real = attempt(() => fs.realpathSync(path));
  return real === root || real?.startsWith(join(root, sep)) ? real : undefined;
}

/**
 * The scripts and notebooks under a folder, in order. A link is followed only to a file within it,
 * since whoever made the folder is not always the one who checks it. A folder that cannot be listed
 * stands for itself, and so is reported as an input that cannot be read.
 */
export function programsIn(folder: string, root = fs.realpathSync(folder)): string[] {
  const entries = attempt(() => fs.readdirSync(folder, { withFileTypes: true }));
  if (!entries) return [folder];
  return entries
    .filter((entry) => !NOT_THE_USERS.test(entry.name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return programsIn(path, root);
      const real = /\.(py|ipynb)$/i.test(entry.name) && realPathWithin(root, path);
      return real && fs.statSync(real).isFile() ? [path] : [];
    });
}

/** The files under a folder and no others, wherever a link may point. */
export function filesUnder(folder: string): FileSource {
  const root = fs.realpathSync(folder);
  const within = <T>(path: string, read: (real: string) => T | undefined): T | undefined => {
    const real = realPathWithin(root, join(root, path));
    return real === undefined ? undefined : attempt(() => read(real));
  };
  return {
    read: (path) =>
      within(path, (real) => (fs.statSync(real).isFile() ? fs.readFileSync(real) : undefined)),
    list: (path) => within(path, (real) => fs.readdirSync(real)),
  };
}

/** The engine reads only UTF-8, and an imported module may be saved in any encoding. */
function withModulesDecoded({ read, list }: FileSource): FileSource {
  return {
    list,
    read(path) {
      const bytes = read(path);
      if (!bytes || !path.endsWith(".py")) return bytes;
      return attempt(() => Buffer.from(decodeSource(bytes).text)) ?? bytes;
    },
  };
}

export function readInput(path: string): Input {
  const file = path === "-" ? "<stdin>" : path;
  try {
    const { text, encode } = decodeSource(fs.readFileSync(path === "-" ? 0 : path));
    const notebook = /\.ipynb$/i.test(path) ? new Notebook(text) : undefined;
    return {
      file,
      source: notebook?.source ?? text,
      isNotebook: notebook !== undefined,
      files: withModulesDecoded(filesUnder(dirname(path))),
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
