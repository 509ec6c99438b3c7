// A file's bytes as what the workbench edits, and back again in the file's own form.
import { declaringUtf8, decodeSource } from "../engine/encoding.ts";
import { Notebook } from "../engine/notebook.ts";
import { type Content, isNotebook, isScript, type Original, withLf } from "../ui/project.ts";

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

/** A script that cannot be read is kept as data, with the `problem`. */
export function originalOf(path: string, bytes: Uint8Array): Original & { problem?: string } {
  if (!isScript(path)) return { bytes, content: bytes };
  try {
    const text = isNotebook(path) ? Notebook.from(bytes).source : decodeSource(bytes).text;
    return { bytes, content: withLf(text) };
  } catch (failure) {
    const problem = `${path} cannot be opened: ${(failure as Error).message}`;
    return { bytes, content: bytes, problem };
  }
}

function holds(bytes: Uint8Array, text: string): boolean {
  try {
    return decodeSource(bytes).text === text;
  } catch {
    return false;
  }
}

/** With the original's encoding and line ends, or as UTF-8 if that encoding lacks what was typed. */
export function bytesOf(path: string, content: Content, original?: Original): Uint8Array {
  if (typeof content !== "string") return content;
  if (content === original?.content) return original.bytes;
  const was = typeof original?.content === "string" ? decodeSource(original.bytes) : undefined;
  if (isNotebook(path)) {
    const notebook = was ? new Notebook(was.text) : Notebook.shapedLike(content);
    return (was?.encode ?? utf8)(notebook.withEdited(content));
  }
  const text = content.replaceAll("\n", was?.text.match(/\r\n?|\n/)?.[0] ?? "\n");
  const bytes = was?.encode(text);
  return bytes && holds(bytes, text) ? bytes : utf8(isScript(path) ? declaringUtf8(text) : text);
}
