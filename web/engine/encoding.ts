// Which encoding a Python file is in, by its byte-order mark or its coding line (PEP 263), and so
// what its text is.

export interface Decoded {
  text: string;
  encoding: string;
  /** Whether the file starts with a byte-order mark, which is no part of the text. */
  hasMark: boolean;
}

/** Gives undefined for an encoding that it does not know, and U+FFFD for bytes that are not valid. */
export type Decoder = (bytes: Uint8Array, encoding: string) => string | undefined;

/** What leads up to the name, and the name. It may be in line 2 only if line 1 has no code. */
const CODING =
  /^((?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*)([-\w.]+)/;

const MARKS = { "utf-8": [0xef, 0xbb, 0xbf], "utf-16le": [0xff, 0xfe], "utf-16be": [0xfe, 0xff] };

/** As in CPython, UTF-8 and Latin-1 may have a suffix, such as Emacs's `-unix`. */
function declaredEncoding(text: string): string | undefined {
  const name = text.match(CODING)?.[2]?.toLowerCase().replaceAll("_", "-");
  if (name === undefined) return undefined;
  if (/^utf-?8(-|$)/.test(name)) return "utf-8";
  return /^(latin-1|iso-8859-1|iso-latin-1)(-|$)/.test(name) ? "latin1" : name;
}

/** The text, with any coding line saying UTF-8, for a file that is to be written as that. */
export function declaringUtf8(text: string): string {
  return declaredEncoding(text) === "utf-8" ? text : text.replace(CODING, "$1utf-8");
}

function invalid(text: string, encoding: string): Error {
  const line = text.slice(0, text.indexOf("\uFFFD")).split(/\r\n?|\n/).length;
  return new Error(
    `line ${line} is not valid ${encoding.toUpperCase()}. Save the file as UTF-8, or name its ` +
      'encoding in a first line such as "# coding: latin-1".',
  );
}

/** Unicode text may hold U+FFFD in its own right, so that is no sign of a fault here. */
function decodeUnicode(bytes: Uint8Array, encoding: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw invalid(new TextDecoder(encoding).decode(bytes), encoding);
  }
}

/** Throws an Error that says why, if the bytes are not text in the encoding that they claim. */
export function decodeSource(bytes: Uint8Array, decode: Decoder): Decoded {
  const [marked] =
    Object.entries(MARKS).find(([, mark]) => mark.every((byte, i) => bytes[i] === byte)) ?? [];
  if (marked?.startsWith("utf-16")) {
    return { text: decodeUnicode(bytes, marked), encoding: marked, hasMark: true };
  }
  if (!marked && bytes.includes(0)) {
    throw new Error("it holds null bytes, so it is binary, or UTF-16 with no byte-order mark.");
  }
  const encoding = declaredEncoding(new TextDecoder().decode(bytes)) ?? "utf-8";
  const hasMark = marked !== undefined;
  if (encoding === "utf-8") return { text: decodeUnicode(bytes, encoding), encoding, hasMark };
  if (hasMark) {
    throw new Error(`its coding line names ${encoding}, but it has UTF-8's byte-order mark.`);
  }
  const text = decode(bytes, encoding);
  if (text === undefined) {
    throw new Error(`its coding line names ${encoding}, which is not known. Save it as UTF-8.`);
  }
  if (declaredEncoding(text) !== encoding) {
    throw new Error(`its coding line names ${encoding}, but is not itself written in that.`);
  }
  if (text.includes("\uFFFD")) throw invalid(text, encoding);
  return { text, encoding, hasMark };
}
