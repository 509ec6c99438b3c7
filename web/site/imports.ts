// Which of a project's files import which, read from their text before the engine has loaded. It
// serves only for first guesses, which the user can overrule.
import { folderOf, nameOf, type Sources } from "../ui/project.ts";

const STATEMENT = /^[ \t]*(?:from[ \t]+(\S+)[ \t]+)?import[ \t]+(\([^)]*|[^#;\n]*)/gm;
const MAIN_GUARD = /^if[ (]+__name__ *==/m;
const TENSORFLOW = /^(tensorflow|keras|tf_keras)(\.|$)/;
/** Scripts for pip, pytest and Sphinx, which are never the program. */
const FOR_TOOLS = /^(setup|conf|conftest|__init__|test_.*|.*_test)\.py$/;

/** With any leading dots. `from a import b` gives "a.b". */
function namesIn(source: string): string[] {
  return [...source.matchAll(STATEMENT)].flatMap(([, from = "", list = ""]) => {
    const prefix = from && !from.endsWith(".") ? `${from}.` : from;
    return list.split(",").map((item) => prefix + (item.match(/[\p{IDC}.]+/u) ?? ""));
  });
}

/** A file's own folder and those above it, nearest first. */
function foldersOf(path: string): string[] {
  const folder = folderOf(path);
  return folder ? [folder, ...foldersOf(folder.slice(0, -1))] : [""];
}

/** The paths that a file's imports may stand for, in the places where the engine looks. */
function pathsFor(path: string, source: string): string[] {
  const above = foldersOf(path);
  const paths = namesIn(source).flatMap((name) => {
    const dots = name.search(/[^.]|$/);
    const roots = dots ? above.slice(dots - 1, dots) : above.flatMap((one) => [one, `${one}src/`]);
    const parts = name.split(".").filter(Boolean);
    const stems = parts.map((_, i) => parts.slice(0, i + 1).join("/"));
    return roots.flatMap((root) =>
      stems.flatMap((stem) => [`${root}${stem}.py`, `${root}${stem}/__init__.py`]),
    );
  });
  return paths.filter((other) => other !== path);
}

const scriptsOf = ({ files }: Sources): [string, string][] =>
  [...files].filter((file): file is [string, string] => typeof file[1] === "string");

/** All the paths that a project's imports may stand for, whether or not it has those files. */
export function importedBy(project: Sources): Set<string> {
  return new Set(scriptsOf(project).flatMap(([path, text]) => pathsFor(path, text)));
}

/** The script to run. The best is one that imports TensorFlow, and is neither a module nor a test. */
export function likeliestEntry(project: Sources): string | undefined {
  const scripts = scriptsOf(project).sort(([a], [b]) => (a < b ? -1 : 1));
  const importers = new Map(scripts.map(([path]) => [path, [] as string[]]));
  const usesOwn = new Set<string>();
  for (const [path, text] of scripts) {
    for (const other of pathsFor(path, text))
      if (importers.get(other)?.push(path)) usesOwn.add(path);
  }
  const direct = scripts.filter(([, text]) => namesIn(text).some((name) => TENSORFLOW.test(name)));
  const leading = new Set(direct.map(([path]) => path));
  for (const path of leading) for (const other of importers.get(path) ?? []) leading.add(other);

  const isForTools = (path: string) => FOR_TOOLS.test(nameOf(path));
  const ranked = scripts.map(([path, text]) => {
    const isModule = importers.get(path)?.some((other) => !isForTools(other));
    const isGuarded = MAIN_GUARD.test(text);
    const merits = [
      leading.has(path),
      !isForTools(path),
      isGuarded || !isModule,
      usesOwn.has(path),
      isGuarded,
      !isModule,
    ];
    const rank = merits.reduce((sum, merit) => 2 * sum + +merit, 0);
    return { path, rank: rank + 1 / (1 + path.split("/").length) };
  });
  return ranked.sort((a, b) => b.rank - a.rank)[0]?.path;
}
