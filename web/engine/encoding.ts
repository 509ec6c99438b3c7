// A Python file's bytes as text and back again, so that a fix keeps the file's encoding.

export interface Decoded {
  text: string;
  /** The bytes of new text for the same file. */
  encode(text: string): Uint8Array;
}

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

function utf16(text: string, littleEndian: boolean): Uint8Array {
  const view = new DataView(new ArrayBuffer(text.length * 2));
  for (let i = 0; i < text.length; i++) view.setUint16(i * 2, text.charCodeAt(i), littleEndian);
  return new Uint8Array(view.buffer);
}

/** Python's names for encodings, where browsers have others. */
const SPELLINGS: [RegExp, string][] = [
  [/^utf-?8.*|^u8$/, "utf-8"],
  [/^(iso-)?latin-?1(-.*)?$/, "latin1"],
  [/^latin-?([2-6])$/, "latin$1"],
  [/^latin-?9$/, "iso-8859-15"],
  [/^(cp|ms)932$/, "shift_jis"],
  [/^(cp|ms)936$/, "gbk"],
  [/^(cp|ms)949$/, "euc-kr"],
  [/^(cp|ms)950$/, "big5"],
  [/^mac-?roman$/, "macintosh"],
];

/** What leads up to the name in a `# coding:` comment in the first two lines, and the name. */
const CODING = /^((?:.*(?:\r\n?|\n))??[ \t\f]*#.*?coding[:=][ \t]*)([-\w.]+)/;

/** The text, with any coding line saying UTF-8, for a file that is to be written as that. */
export function declaringUtf8(text: string): string {
  return text.replace(CODING, (line, lead, name) =>
    /^utf-?8$/i.test(name) ? line : `${lead}utf-8`,
  );
}

/** The encoding named by the coding line, as browsers spell it. */
function declaredEncoding(bytes: Uint8Array): string | undefined {
  const name = String.fromCharCode(...bytes.subarray(0, 512)).match(CODING)?.[2];
  const dashed = name?.toLowerCase().replaceAll("_", "-");
  const [pattern = "", spelling = ""] = SPELLINGS.find(([is]) => is.test(dashed ?? "")) ?? [];
  return dashed?.replace(pattern, spelling);
}

/** TextEncoder writes only UTF-8, so each character's bytes are learnt from the file itself. */
function encoderLearntFrom(bytes: Uint8Array, encoding: string): Decoded["encode"] {
  return (text) => {
    const decoder = new TextDecoder(encoding);
    const known = new Map<string, number[]>();
    let pending: number[] = [];
    for (const byte of bytes) {
      pending.push(byte);
      const character = decoder.decode(Uint8Array.of(byte), { stream: true });
      if (!character) continue;
      known.set(character, pending);
      pending = [];
    }
    return Uint8Array.from([...text].flatMap((c) => known.get(c) ?? [...utf8(c)]));
  };
}

function decodeStrictly(bytes: Uint8Array, encoding: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (failure) {
    if (failure instanceof RangeError) {
      throw new Error(`its coding line names ${encoding}, which is not known. Save it as UTF-8.`);
    }
    const lenient = new TextDecoder(encoding).decode(bytes);
    const line = lenient.slice(0, lenient.indexOf("\uFFFD")).split("\n").length;
    throw new Error(
      `line ${line} is not valid ${encoding.toUpperCase()}. Save the file as UTF-8, or name its ` +
        'encoding in a first line such as "# coding: latin-1".',
    );
  }
}

/** Throws an Error that names the line, if the bytes are not text in the encoding they claim. */
export function decodeSource(bytes: Uint8Array): Decoded {
  const startsWith = (...mark: number[]) => mark.every((byte, i) => bytes[i] === byte);
  if (startsWith(0xef, 0xbb, 0xbf)) {
    return { text: decodeStrictly(bytes, "utf-8"), encode: (text) => utf8(`\uFEFF${text}`) };
  }
  if (startsWith(0xff, 0xfe) || startsWith(0xfe, 0xff)) {
    const littleEndian = bytes[0] === 0xff;
    return {
      text: decodeStrictly(bytes, littleEndian ? "utf-16le" : "utf-16be"),
      encode: (text) => utf16(`\uFEFF${text}`, littleEndian),
    };
  }
  if (bytes.includes(0)) {
    throw new Error("it holds null bytes, so it is binary, or UTF-16 with no byte-order mark.");
  }
  const encoding = declaredEncoding(bytes) ?? "utf-8";
  const text = decodeStrictly(bytes, encoding);
  return { text, encode: encoding === "utf-8" ? utf8 : encoderLearntFrom(bytes, encoding) };
}
