// Limits what may be read from disk. A checked folder may be untrusted, so nothing outside it is
// read, and nothing hidden, since that is where secrets are kept.
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import type { FileSource } from "../engine/index.ts";
import { decodeFile } from "./codec.ts";

/** "no such file or directory", out of Node's "ENOENT: no such file or directory, open 'x'". */
export function reasonOf(failure: unknown): string {
  return (failure as Error).message.replace(/^E[A-Z]+: (.*?), \w+( '.*)?$/s, "$1");
}

export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function isFolder(path: string): boolean {
  return attempt(() => fs.statSync(path).isDirectory()) ?? false;
}

/** Resolves links. A path that does not exist, such as a new file or a pipe, is returned as it is. */
export function realPath(path: string): string {
  return attempt(() => fs.realpathSync.native(path)) ?? path;
}

/** Whether `path` is under `root`, with no hidden part in between. */
export function isVisible(root: string, path: string): boolean {
  const way = relative(root, path);
  return !isAbsolute(way) && !way.split(sep).some((name) => name.startsWith("."));
}

/** Resolves a path under `root`, a real path, if both it and its target are visible. */
export function reach(root: string, path: string): string | undefined {
  const named = join(root, path);
  const real = isVisible(root, named) ? attempt(() => fs.realpathSync.native(named)) : undefined;
  return real !== undefined && isVisible(root, real) ? real : undefined;
}

/** A shell's `*.py` names links too, and a syntax error would quote what they lead to. */
export function linksToHidden(path: string): boolean {
  const folder = realPath(dirname(path));
  const named = join(folder, basename(path));
  const real = realPath(named);
  const way = relative(folder, real).split(sep);
  return real !== named && way.some((name) => name !== ".." && name.startsWith("."));
}

/** The text of a settings file, unless it is missing or links to a hidden or outside file. */
export function textOf(folder: string, name: string): string | undefined {
  return attempt(() => {
    const path = join(folder, name);
    const real = fs.lstatSync(path).isSymbolicLink() ? reach(folder, name) : path;
    return real && fs.statSync(real).isFile() ? decodeFile(fs.readFileSync(real)) : undefined;
  });
}

/** The visible files under a folder. Links to anything else are not followed. */
export function filesUnder(folder: string): FileSource {
  const root = fs.realpathSync.native(folder);
  const within = <T>(path: string, read: (real: string) => T | undefined): T | undefined => {
    const real = reach(root, path);
    return real === undefined ? undefined : attempt(() => read(real));
  };
  return {
    read: (path) =>
      within(path, (real) => (fs.statSync(real).isFile() ? fs.readFileSync(real) : undefined)),
    list: (path) =>
      within(path, (real) => fs.readdirSync(real).filter((name) => reach(root, join(path, name)))),
  };
}
