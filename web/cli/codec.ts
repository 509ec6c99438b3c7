// Files' bytes as text and back again, so that a fix keeps a file's encoding.
import iconv from "iconv-lite";
import { type Decoder, decodeSource } from "../engine/encoding.ts";

const byIconv: Decoder = (bytes, encoding) =>
  iconv.encodingExists(encoding) ? iconv.decode(bytes, encoding) : undefined;

/** The browser's Buffer polyfill can be compared only with another Buffer. */
const areEqual = (a: Uint8Array, b: Uint8Array): boolean =>
  a.length === b.length && a.every((byte, i) => byte === b[i]);

export function decodeFile(bytes: Uint8Array): string {
  return decodeSource(bytes, byIconv).text;
}

/** The bytes of new text for a file. Throws if that would change more than the text does. */
export function encodeLike(old: Uint8Array, text: string): Uint8Array {
  const { text: oldText, encoding, hasMark } = decodeSource(old, byIconv);
  const encode = (some: string) => iconv.encode(some, encoding, { addBOM: hasMark });
  const bytes = encode(text);
  // An encoding may lack a character, or have two codes for one.
  if (areEqual(encode(oldText), old) && decodeFile(bytes) === text) return bytes;
  throw new Error(`it cannot be written back exactly in ${encoding}. Save it as UTF-8.`);
}
