// Downloads: what was opened, in the form that it came in, or the changes to it as a patch.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { download } from "../ui/download.ts";
import { isWithin, nameOf, type Project } from "../ui/project.ts";
import { bytesOf } from "./originals.ts";

export const titleOf = ({ folder, entry }: Pick<Project, "folder" | "entry">): string =>
  folder ?? nameOf(entry);
const stemOf = (project: Project): string => titleOf(project).replace(/\.(py|ipynb)$/i, "");

function bytesAt({ files, opened }: Project, path: string): Uint8Array | undefined {
  const content = files.get(path);
  return content === undefined ? undefined : bytesOf(path, content, opened.get(path));
}

/** A link can hold any file name, so a name must not be able to escape the target folder. */
const harmless = (path: string): string => (isWithin(path) ? path : path.replace(/\W/g, "_"));

/** One file by itself, and several as a zip. */
export async function downloadProject(project: Project): Promise<void> {
  const { entry, files, folder } = project;
  const bytes = (path: string) => bytesAt(project, path) ?? new Uint8Array();
  if (files.size === 1 && !folder) return download(nameOf(entry), bytes(entry));
  const { zipSync } = await import("fflate");
  const entries = [...files.keys()].map((path) => [
    harmless(folder ? `${folder}/${path}` : path),
    bytes(path),
  ]);
  download(`${stemOf(project)}.zip`, zipSync(Object.fromEntries(entries), { level: 1 }));
}

/** The text files that differ from what was opened. */
export function changedPaths({ files, opened }: Project): string[] {
  if (opened.size === 0) return [];
  return [...new Set([...opened.keys(), ...files.keys()])].sort().filter((path) => {
    const [was, is] = [opened.get(path)?.content, files.get(path)];
    return was !== is && !(was instanceof Uint8Array) && !(is instanceof Uint8Array);
  });
}

/** A patch is compared with bytes, whatever their encoding, so here each byte is one character. */
const characters = (bytes: Uint8Array = new Uint8Array()): string =>
  Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");

/** For `git apply` or `patch -p1`, in the folder that was opened. */
export function downloadPatch(project: Project): void {
  const patches = changedPaths(project).map((path) => {
    const [was, is] = [project.opened.get(path)?.bytes, bytesAt(project, path)];
    return createTwoFilesPatch(
      was ? `a/${harmless(path)}` : "/dev/null",
      is ? `b/${harmless(path)}` : "/dev/null",
      characters(was),
      characters(is),
      undefined,
      undefined,
      { context: 3, headerOptions: FILE_HEADERS_ONLY },
    );
  });
  const text = patches.filter((patch) => patch.includes("\n@@")).join("");
  download(
    `${stemOf(project)}.patch`,
    Uint8Array.from(text, (character) => character.charCodeAt(0)),
  );
}
