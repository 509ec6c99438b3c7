// Decodes a file for the editor, and encodes it again in its original format.
import { declaringUtf8 } from "../engine/encoding.ts";
import { Notebook } from "../engine/notebook.ts";
import { type Content, isNotebook, isScript, type Original, withLf } from "../ui/project.ts";

const asUtf8 = (text: string): Uint8Array => new TextEncoder().encode(declaringUtf8(text));

/** A script that cannot be read is kept as data, with the `problem`. */
export async function originalOf(path: string, bytes: Uint8Array): Promise<Original> {
  if (!isScript(path)) return { bytes, content: bytes };
  // The code pages are as large as the editor, so only those who open a file fetch them.
  const { decodeFile, encodeLike } = await import("../cli/codec.ts");
  /** As UTF-8, if the file's encoding lacks what was typed. */
  const encode = (text: string): Uint8Array => {
    try {
      return encodeLike(bytes, text);
    } catch {
      return asUtf8(text);
    }
  };
  try {
    const text = decodeFile(bytes);
    const lineEnd = text.match(/\r\n?|\n/)?.[0] ?? "\n";
    if (!isNotebook(path))
      return { bytes, content: withLf(text), save: (is) => encode(is.replaceAll("\n", lineEnd)) };
    const notebook = new Notebook(text);
    const { source, prose } = notebook;
    return { bytes, content: withLf(source), prose, save: (is) => encode(notebook.withEdited(is)) };
  } catch (failure) {
    const problem = `${path} cannot be opened: ${(failure as Error).message}`;
    return { bytes, content: bytes, problem };
  }
}

export function bytesOf(path: string, content: Content, original?: Original): Uint8Array {
  if (typeof content !== "string") return content;
  if (content === original?.content) return original.bytes;
  if (original?.save) return original.save(content);
  if (!isScript(path)) return new TextEncoder().encode(content);
  return asUtf8(isNotebook(path) ? Notebook.shapedLike(content).withEdited(content) : content);
}
