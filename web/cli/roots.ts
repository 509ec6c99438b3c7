// Where a project starts, and which of its files are programs.
import * as fs from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { attempt, isVisible, reach, textOf } from "./disk.ts";

const MARKS = ["pyproject.toml", "setup.cfg", "setup.py", ".git"];
const NOT_THE_USERS = /^(node_modules|__pycache__|site-packages|venv)$/;

const holds = (folder: string, name: string): boolean => fs.existsSync(join(folder, name));
const isPackage = (folder: string): boolean => holds(folder, "__init__.py");

/** A relative path with forward slashes, as Python and git write it. */
export const relativePath = (path: string, from: string): string =>
  relative(from, path).replaceAll(sep, "/");

/** A folder and those that hold it, nearest first, as far as the top of its repository. */
export function upFrom(folder: string): string[] {
  const above = dirname(folder);
  return above === folder || holds(folder, ".git") ? [folder] : [folder, ...upFrom(above)];
}

export interface Root {
  folder: string;
  /**
   * Whether a file such as pyproject.toml marks it. If not, it may be any folder, such as a home
   * directory.
   */
  isMarked: boolean;
}

/** The root for the files of a folder, which is `named` or under it. Both are real paths. */
export function rootOf(folder: string, named = folder): Root {
  const inSight = upFrom(folder).filter((each) => isVisible(each, folder));
  const marked = inSight.find((each) => MARKS.some((mark) => holds(each, mark)));
  let top = marked ?? named;
  // A package is imported from the folder that holds it, even if it has a setup.py of its own.
  while (isPackage(top) && top !== dirname(top) && isVisible(dirname(top), top)) {
    if (holds(top, ".git")) break;
    top = dirname(top);
  }
  return { folder: top, isMarked: marked !== undefined };
}

/** Patterns in the syntax of .gitignore, and the folder that they start from. */
export interface Patterns {
  folder: string;
  rules: Ignore;
}

export function patternsFrom(folder: string, lines: string | string[]): Patterns {
  return { folder, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(lines) };
}

/** As in git, the innermost patterns that match a path decide. A folder's path ends in "/". */
export function isLeftOut(outermostFirst: Patterns[], path: string): boolean {
  for (const { folder, rules } of outermostFirst.toReversed()) {
    const { ignored, unignored } = rules.test(
      relativePath(path, folder) + (path.endsWith("/") ? "/" : ""),
    );
    if (ignored || unignored) return ignored;
  }
  return false;
}

function gitignoreIn(folder: string): Patterns[] {
  const text = textOf(folder, ".gitignore");
  return text === undefined ? [] : [patternsFrom(folder, text)];
}

/**
 * The .gitignore files above a folder, within its repository. None applies if they ignore the
 * folder itself, which the user has named.
 */
function gitignoresAbove(folder: string): Patterns[] {
  const above = upFrom(folder).slice(1).reverse();
  const patterns = above[0] && holds(above[0], ".git") ? above.flatMap(gitignoreIn) : [];
  return isLeftOut(patterns, `${folder}/`) ? [] : patterns;
}

/**
 * The scripts and notebooks under a real folder, in order and by their ways from it. A link is
 * followed only to a file. A folder that cannot be listed stands for itself, and so is reported as
 * an input that cannot be read.
 */
export function programsIn(
  top: string,
  enters: (folder: string) => boolean = () => true,
): string[] {
  const under = (folder: string, outer: Patterns[]): string[] => {
    const entries = attempt(() => fs.readdirSync(folder, { withFileTypes: true }));
    if (!entries) return [relativePath(folder, top) || "."];
    const patterns = [...outer, ...gitignoreIn(folder)];
    return entries
      .filter(({ name }) => !name.startsWith(".") && !NOT_THE_USERS.test(name))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) {
          const isPassed = isLeftOut(patterns, `${path}/`) || holds(path, "pyvenv.cfg");
          return isPassed || !enters(path) ? [] : under(path, patterns);
        }
        if (!/\.(py|ipynb)$/i.test(entry.name) || isLeftOut(patterns, path)) return [];
        const real = reach(top, relativePath(path, top));
        return real && fs.statSync(real).isFile() ? [relativePath(path, top)] : [];
      });
  };
  return under(top, gitignoresAbove(top));
}

/** The files that may import a project's modules. In an unmarked folder, only packages count. */
export function programsOf({ folder, isMarked }: Root): string[] {
  return programsIn(folder, (inner) => isMarked || isPackage(inner));
}
