// What may be read of the disk. Whoever made a folder is not always the one who checks it, so
// nothing outside it is reached, and nothing hidden, since that is where secrets are kept.
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import type { FileSource } from "../engine/index.ts";

const NOT_THE_USERS = /^(node_modules|__pycache__|site-packages|venv)$/;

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

/** Where a path leads, or the path itself if that is nowhere, as for a new file or a pipe. */
export function realPath(path: string): string {
  return attempt(() => fs.realpathSync.native(path)) ?? path;
}

/** Whether the way from `root` to `path` neither leaves it nor passes anything hidden. */
function isInSight(root: string, path: string): boolean {
  const way = relative(root, path);
  return !isAbsolute(way) && !way.split(sep).some((name) => name.startsWith("."));
}

/** Where a path from `root`, a real path, leads, if both its name and its target are in sight. */
function reach(root: string, path: string): string | undefined {
  const named = join(root, path);
  const real = isInSight(root, named) ? attempt(() => fs.realpathSync.native(named)) : undefined;
  return real !== undefined && isInSight(root, real) ? real : undefined;
}

/** A shell's `*.py` names links too, and a syntax error would quote what they lead to. */
export function linksToHidden(path: string): boolean {
  const folder = realPath(dirname(path));
  const named = join(folder, basename(path));
  const real = realPath(named);
  const way = relative(folder, real).split(sep);
  return real !== named && way.some((name) => name !== ".." && name.startsWith("."));
}

/**
 * The scripts and notebooks under a folder, in order. A link is followed only to a file. A folder
 * that cannot be listed stands for itself, and so is reported as an input that cannot be read.
 */
export function programsIn(top: string): string[] {
  const root = fs.realpathSync.native(top);
  const under = (folder: string): string[] => {
    const entries = attempt(() => fs.readdirSync(join(root, folder), { withFileTypes: true }));
    if (!entries) return [folder];
    return entries
      .filter((entry) => !NOT_THE_USERS.test(entry.name))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) return isInSight(root, join(root, path)) ? under(path) : [];
        const real = /\.(py|ipynb)$/i.test(entry.name) && reach(root, path);
        return real && fs.statSync(real).isFile() ? [path] : [];
      });
  };
  return under(".").map((path) => join(top, path));
}

/** The files in sight under a folder and no others, wherever a link may point. */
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
