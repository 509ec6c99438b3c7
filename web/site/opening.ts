// What becomes of the files that a user opens: a project of their own, or part of the open one.
import { folderOf, type Project, textOf } from "../ui/project.ts";
import type { Picked } from "./picking.ts";

export interface Opened {
  project: Project;
  /** Whether it is kept apart from what was open, which then stays as it was. */
  isNew: boolean;
  notes: string[];
}

/** The paths that a file's imports may stand for, from its own folder or from the project's. */
function importsOf(path: string, source: string): string[] {
  const statements = source.matchAll(
    /^[ \t]*(?:from[ \t]+(\S+)[ \t]+)?import[ \t]+(\([^)]*|[^#;\n]*)/gm,
  );
  return [...statements].flatMap(([, from, list = ""]) =>
    list.split(",").flatMap((item) => {
      const parts = `${from ?? ""}.${item.match(/[\p{IDC}.]+/u) ?? ""}`.split(".").filter(Boolean);
      const modules = parts.map((_, i) => parts.slice(0, i + 1).join("/"));
      const files = modules.flatMap((module) => [`${module}.py`, `${module}/__init__.py`]);
      return [...files, ...files.map((file) => folderOf(path) + file)];
    }),
  );
}

function importedBy({ files }: Project): Set<string> {
  return new Set(
    [...files].flatMap(([path, text]) =>
      typeof text === "string" ? importsOf(path, text).filter((other) => other !== path) : [],
    ),
  );
}

/** A first guess, which the user can overrule: what nothing imports, and leads to TensorFlow. */
function likeliest(scripts: string[], project: Project): string | undefined {
  const imported = importedBy(project);
  const rank = (path: string) => {
    const imports = importsOf(path, textOf(project, path));
    const usesOwn = imports.some((other) => other !== path && project.files.has(other));
    const weight = 4 * +!imported.has(path) + 2 * +usesOwn + +imports.includes("tensorflow.py");
    return weight + 1 / (1 + path.split("/").length);
  };
  const ranked = scripts.toSorted().map((path) => ({ path, rank: rank(path) }));
  return ranked.sort((a, b) => b.rank - a.rank)[0]?.path;
}

/** Files that would replace one of `current` go into a copy of it. */
function joined(added: Project, current: Project, notes: string[]): Opened {
  const under = <T>(map: ReadonlyMap<string, T>) =>
    Array.from(map, ([path, one]) => [folderOf(current.entry) + path, one] as const);
  const replaced = under(added.files)
    .filter(([path, content]) => current.files.has(path) && current.files.get(path) !== content)
    .map(([path]) => path);
  const files = new Map([...current.files, ...under(added.files)]);
  const opened = new Map([...current.opened, ...under(added.opened)]);
  const isNew = replaced.length > 0;
  const note = `This is a copy, with the new ${replaced.join(", ")}. Back leads to what you had.`;
  return { project: { ...current, files, opened }, isNew, notes: isNew ? [...notes, note] : notes };
}

/**
 * Data, and modules that the open program imports, join it. So does anything if `mustJoin`.
 * Throws an Error that says why, if there are scripts and none can be read.
 */
export function openFiles(picked: Picked, current: Project, mustJoin: boolean): Opened {
  const { files: opened, folder, isWhole } = picked;
  const files = new Map([...opened].map(([path, { content }]) => [path, content]));
  const notes = [...opened.values()].flatMap(({ problem }) => problem ?? []);
  const scripts = [...files.keys()].filter((path) => typeof files.get(path) === "string");
  if (scripts.length === 0 && notes.length > 0) throw new Error(notes[0]);

  const project: Project = { entry: "", files, opened, folder, tf: "auto", backend: "auto" };
  const wanted = importedBy(current);
  const isWanted = (path: string) => wanted.has(folderOf(current.entry) + path);
  const entry = likeliest(scripts, project);
  if (entry !== undefined && !mustJoin && (isWhole || !scripts.every(isWanted)))
    return { project: { ...project, entry }, isNew: true, notes };
  // A folder that joins keeps its name, which is how the program knows it.
  const named = <T>(map: Map<string, T>) =>
    new Map([...map].map(([path, one]) => [folder ? `${folder}/${path}` : path, one]));
  return joined({ ...project, files: named(files), opened: named(opened) }, current, notes);
}
