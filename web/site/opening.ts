// Decides whether opened files form a new project or join the open one.
import { folderOf, type Project } from "../ui/project.ts";
import { importedBy, likeliestEntry } from "./imports.ts";
import type { Picked } from "./picking.ts";

export interface Opened {
  project: Project;
  /** Whether it is a new project, which leaves the open one unchanged. */
  isNew: boolean;
  notes: string[];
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
  const entry = likeliestEntry(project);
  if (entry !== undefined && !mustJoin && (isWhole || !scripts.every(isWanted)))
    return { project: { ...project, entry }, isNew: true, notes };
  // A folder that joins keeps its name, which is how the program knows it.
  const named = <T>(map: Map<string, T>) =>
    new Map([...map].map(([path, one]) => [folder ? `${folder}/${path}` : path, one]));
  return joined({ ...project, files: named(files), opened: named(opened) }, current, notes);
}
