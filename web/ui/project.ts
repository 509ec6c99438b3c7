// What a workbench holds: files by their paths, the one to run, and how to run it. A project is
// never changed in place, so a run or a fix can keep the one that it is about.
import type { Location } from "../engine/report.ts";
import type { Program } from "./link.ts";

/** Source as text, with LF line ends, and data as bytes. A notebook is its cells' Python. */
export type Content = string | Uint8Array;

/** A file as it came from the user's disk. */
export interface Original {
  bytes: Uint8Array;
  content: Content;
  /** For a readable script: encodes new content in the file's original format. */
  save?(content: string): Uint8Array;
  /** For an unreadable script: the reason. */
  problem?: string;
  /** Of a notebook: the Markdown above each code cell, and then what follows the last. */
  prose?: string[];
}

export interface Sources {
  /** The path of the file to run. */
  entry: string;
  files: ReadonlyMap<string, Content>;
  /**
   * The files as they were opened. Downloads keep their format, and patches are made against them.
   */
  opened: ReadonlyMap<string, Original>;
  /** The folder that was opened, whose name the paths leave out. */
  folder?: string;
}

export type Project = Sources & Pick<Program, "tf" | "backend" | "example">;

/** As much of a location as it takes to name it and to go there. */
export type Spot = Pick<Location, "file" | "line" | "from" | "to">;

const UNNAMED = "program.py";

export const isNotebook = (path: string): boolean => /\.ipynb$/i.test(path);
export const isScript = (path: string): boolean => /\.(py|ipynb)$/i.test(path);
/** With its last slash, or nothing. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
export const nameOf = (path: string): string => path.slice(folderOf(path).length);
/** The editor counts a line end as one character, and the engine's offsets must agree with it. */
export const withLf = (text: string): string => text.replace(/\r\n?/g, "\n");

/** Whether a path stays within its project, as one in a zip or a patch must. */
export function isWithin(path: string): boolean {
  return path.split("/").every((part) => !/^\.{0,2}$|[\\\p{Cc}]/u.test(part));
}

export function textOf({ files }: Sources, path: string): string {
  const content = files.get(path);
  return typeof content === "string" ? content : "";
}

/** The start of a line. */
export function startOf(sources: Sources, file: string, line: number): Spot {
  const above = textOf(sources, file).split("\n", line - 1);
  const from = above.reduce((sum, text) => sum + text.length + 1, 0);
  return { file, line, from, to: from };
}

export function haveSameFiles(a: Sources, b: Sources): boolean {
  if (a.entry !== b.entry || a.files.size !== b.files.size) return false;
  return a.files === b.files || [...a.files].every(([path, is]) => b.files.get(path) === is);
}

export function projectOf({ source, file, modules = {}, ...settings }: Program): Project {
  let entry = file ?? UNNAMED;
  while (Object.hasOwn(modules, entry)) entry = `${folderOf(entry)}_${nameOf(entry)}`;
  const texts = [[entry, source] as const, ...Object.entries(modules)];
  const files = new Map(texts.map(([path, text]) => [path, withLf(text)]));
  return { ...settings, entry, files, opened: new Map() };
}

/** What a link keeps: the text, without the data. */
export function programOf(project: Project): Program {
  const { entry, files, tf, backend, example } = project;
  const modules = [...files].filter(
    (file): file is [string, string] => file[0] !== entry && typeof file[1] === "string",
  );
  return {
    source: textOf(project, entry),
    tf,
    backend,
    ...(entry !== UNNAMED && { file: entry }),
    ...(modules.length > 0 && { modules: Object.fromEntries(modules) }),
    ...(example !== undefined && { example }),
  };
}
