// A file is read as Python reads it, and written back in the encoding that it came in.
import { expect, test } from "vitest";
import { decodeFile, encodeLike } from "../../web/cli/codec.ts";
import { declaringUtf8 } from "../../web/engine/encoding.ts";

const utf16 = (text) => Buffer.from(text, "utf16le");
const raw = (text) => Buffer.from(text, "latin1");

test.each([
  ["UTF-8 with a mark", "x = 'é😀'\n", (text) => Buffer.from(`\uFEFF${text}`)],
  ["UTF-16LE", "x = 'é😀'\n", (text) => utf16(`\uFEFF${text}`)],
  ["UTF-16BE", "x = 'é😀'\n", (text) => utf16(`\uFEFF${text}`).swap16()],
  ["Latin-1", "#!/bin/py\n# -*- coding: latin_1 -*-\nx = 'é'\n", (t) => Buffer.from(t, "latin1")],
  [
    "Shift JIS",
    "# coding=cp932\nx = '表'\n",
    (text) => Buffer.from(text.replaceAll("表", "\x95\x5c"), "latin1"),
  ],
])("%s is read, and written back", (_, text, bytesOf) => {
  expect(decodeFile(bytesOf(text))).toBe(text);
  expect(encodeLike(bytesOf(text), text + text)).toEqual(bytesOf(text + text));
});

test.each([
  ["x = 1\ny = '\xe9'", "line 2 is not valid UTF-8"],
  ["# coding: klingon\n", "names klingon, which is not known"],
  ["x = 1\n# coding: latin-1\n'\xe9'", "line 3 is not valid UTF-8"],
  ["#\n#\n# coding: latin-1\n'\xe9'", "line 4 is not valid UTF-8"],
  ["x = '\xe9'  # coding: latin-1", "line 1 is not valid UTF-8"],
  ["# coding: ascii\r'\xe9'", "line 2 is not valid ASCII"],
  ["# coding: cp1252\n'\x81'", "line 2 is not valid CP1252"],
  ["\xef\xbb\xbf# coding: cp1252\n", "has UTF-8's byte-order mark"],
  ["# coding: utf-16\n\n", "is not itself written in that"],
  ["# coding: hex\n", "is not itself written in that"],
  ["x\0=\0", "UTF-16 with no byte-order mark"],
])("%j is refused with its cause", (text, cause) => {
  expect(() => decodeFile(raw(text))).toThrow(cause);
});

test.each([
  ["# coding: latin-1", "\x80\xe9", "\x80é"],
  ["\n# vim: set fileencoding=cp1252 :", "\x80", "€"],
  [`#${"-".repeat(600)}\r\n# coding=iso8859_15`, "\xa4", "€"],
  ["# -*- coding: iso-latin-1-unix -*-", "\xe9", "é"],
  ["# -*- coding: utf-8-dos -*-", "\xef\xbf\xbd", "\uFFFD"],
  ["# coding: cp437\n# coding: cp1252", "\x82", "é"],
  ["# coding: mac_roman", "\x8e", "é"],
  ["# coding: koi8_r", "\xd1", "я"],
  ["# coding: cp936", "\xcb\xae", "水"],
  ["# coding: euc_kr", "\xb9\xb0", "물"],
])("case %#: a coding line is followed both ways", (head, bytes, text) => {
  expect(decodeFile(raw(`${head}\n${bytes}`))).toBe(`${head}\n${text}`);
  expect(encodeLike(raw(head), `${head}\n${text}`)).toEqual(raw(`${head}\n${bytes}`));
});

test.each([
  ["a character that the encoding lacks", "# coding: latin-1\n", "水"],
  ["a character that has another code too", "# coding: cp932\n'\x87\x90'", ""],
])("%s is not written", (_, old, added) => {
  expect(() => encodeLike(raw(old), decodeFile(raw(old)) + added)).toThrow("written back exactly");
});

test("a file that is saved as UTF-8 says so in its coding line", () => {
  const text = decodeFile(raw("# coding: latin-1\n'\xe9'"));
  expect(declaringUtf8(text)).toBe("# coding: utf-8\n'é'");
  expect(declaringUtf8("x = 1\n# coding: latin-1")).toBe("x = 1\n# coding: latin-1");
});
